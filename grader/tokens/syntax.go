package tokens

import "strings"

// Syntax is how a language writes comments and texts. No opener may be empty.
type Syntax struct {
	// LineComments open a comment that ends with its line.
	LineComments []string
	// BlockComment is an opener and a closer, or empty.
	BlockComment [2]string
	// Quotes open and close a text, in which a backslash escapes. The first that
	// fits is taken, and one of several characters may span lines.
	Quotes []string

	keywords, operators map[string]bool
	// literal scans the texts that Quotes cannot describe.
	literal func(*scanner) bool
	// splices is for C's continued lines and separated digits, and freeProperties
	// for a language in which a keyword after a dot is a name.
	splices, freeProperties, nestedComments, longTexts bool
}

// Add makes a language known to Split. It must not run beside that.
func Add(language string, syntax Syntax) { syntaxes[language] = syntax }

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

const (
	commonOperators = "== != <= >= += -= *= /= %= &= |= ^= << >> <<= >>= ... "
	braceOperators  = commonOperators + "&& || ++ -- "
	cKeywords       = "auto break case char const continue default do double else enum extern float for goto if inline int long " +
		"register return short signed sizeof static struct switch typedef union unsigned void volatile while "
)

var (
	slashes     = []string{"//"}
	slashStar   = [2]string{"/*", "*/"}
	usualQuotes = []string{`"`, `'`}
)

var syntaxes = map[string]Syntax{
	"python": {
		LineComments: []string{"#"}, Quotes: []string{`"""`, `'''`, `"`, `'`}, literal: pythonLiteral,
		operators: set(commonOperators + "** **= // //= -> := @="),
		keywords: set("False None True and as assert async await break class continue def del elif else except finally for from " +
			"global if import in is lambda nonlocal not or pass raise return try while with yield"),
	},
	"javascript": {
		LineComments: slashes, BlockComment: slashStar, Quotes: usualQuotes, literal: javascriptLiteral, freeProperties: true,
		operators: set(braceOperators + "=== !== ** **= => >>> >>>= ?? ??= &&= ||="),
		keywords: set("await break case catch class const continue debugger default delete do else export extends false finally for " +
			"function if import in instanceof let new null return super switch this throw true try typeof var void while with yield"),
	},
	"java": {
		LineComments: slashes, BlockComment: slashStar, Quotes: []string{`"""`, `"`, `'`},
		operators: set(braceOperators + "-> :: >>> >>>="),
		keywords: set("abstract assert boolean break byte case catch char class const continue default do double else enum extends false " +
			"final finally float for goto if implements import instanceof int interface long native new null package private protected " +
			"public return short static strictfp super switch synchronized this throw throws transient true try void volatile while"),
	},
	"c": {
		LineComments: slashes, BlockComment: slashStar, Quotes: usualQuotes, literal: nativeLiteral, splices: true,
		operators: set(braceOperators + "-> ##"), keywords: set(cKeywords + "restrict _Bool"),
	},
	"cpp": {
		LineComments: slashes, BlockComment: slashStar, Quotes: usualQuotes, literal: nativeLiteral, splices: true,
		operators: set(braceOperators + "-> ## :: <=>"),
		keywords: set(cKeywords + "alignas alignof and bool catch class const_cast constexpr decltype delete dynamic_cast explicit false " +
			"friend mutable namespace new noexcept not nullptr operator or private protected public reinterpret_cast static_assert " +
			"static_cast template this throw true try typeid typename using virtual xor"),
	},
	"go": {
		LineComments: slashes, BlockComment: slashStar, Quotes: usualQuotes, literal: goLiteral,
		operators: set(braceOperators + ":= <- &^ &^="),
		keywords: set("break case chan const continue default defer else fallthrough for func go goto if import interface map package " +
			"range return select struct switch type var"),
	},
	"rust": {
		LineComments: slashes, BlockComment: slashStar, Quotes: []string{`"`}, literal: rustLiteral, nestedComments: true, longTexts: true,
		operators: set(commonOperators + "&& || -> => :: .. ..="),
		keywords: set("as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod move " +
			"mut pub ref return self Self static struct super trait true type unsafe use where while"),
	},
}
