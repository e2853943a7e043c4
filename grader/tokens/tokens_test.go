package tokens

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// Each case lists its tokens, with a text in «», a comment in ‹› and a keyword in capitals.
var cases = []struct{ language, source, want string }{
	{"python", "if a<=1e-3: # for\n  x //= 2", "IF a <= 1e-3 : ‹# for› x //= 2"},
	{"python", `s = '''a ' for''' + r"\"" + b'#'`, `s = «'''a ' for'''» + «r"\""» + «b'#'»`},
	{"python", `f"{{a}} {sorted(d["k"])[1:]!r:>{w}} \N{DASH}"`, `«f"{{a}} {» sorted ( d [ «"k"» ] ) [ 1 : ] ! r «:>{» w «}} \N{DASH}"»`},
	{"python", "'open\nfor rf'\\{x}'", `«'open» FOR «rf'\{» x «}'»`},
	{"javascript", "`a ${f(`${{b}.b}`)} \\${c}`", "«`a ${» f ( «`${» { b } . b «}`» ) «} \\${c}`»"},
	{"javascript", `x = a / b / c; y = /[/"]for/g.test(s) // '`, `x = a / b / c ; y = «/[/"]for/g» . test ( s ) ‹// '›`},
	{"javascript", "#!/bin/node\np.catch(e => i++ / 2)", "‹#!/bin/node› p . catch ( e => i ++ / 2 )"},
	{"java", "String s = \"\"\"\n \"for\" \"\"\"; char c = '\"'; /* a */ A::b", "String s = «\"\"\"\n \"for\" \"\"\"» ; CHAR c = «'\"'» ; ‹/* a */› A :: b"},
	{"c", "#include <a/for.h>\n// a \\\nfor\nx=0xE+1<y;", "# include «<a/for.h>» ‹// a \\\nfor› x = 0xE + 1 < y ;"},
	{"cpp", `R"x(a)" for)x" 1'000 u8"a" L'b' Rx`, `«R"x(a)" for)x"» 1'000 «u8"a"» «L'b'» Rx`},
	{"go", "s := `a\\` + \"b\" /* /* */ for", "s := «`a\\`» + «\"b\"» ‹/* /* */› FOR"},
	{"rust", `fn f<'a>(c: &'a str) { '"'; '\''; r#"a"for"#; 0..n; 1.max(2.5) /* /* */ for */ }`,
		`FN f < 'a > ( c : & 'a str ) { «'"'» ; «'\''» ; «r#"a"for"#» ; 0 .. n ; 1 . max ( 2.5 ) ‹/* /* */ for */› }`},
}

func TestSourceIsSplitAsItsLanguageDoes(t *testing.T) {
	for _, c := range cases {
		var got []string
		for _, token := range Split(c.language, c.source) {
			switch token.Kind {
			case Text:
				token.Text = "«" + token.Text + "»"
			case Comment:
				token.Text = "‹" + token.Text + "›"
			case Keyword:
				token.Text = strings.ToUpper(token.Text)
			}
			got = append(got, token.Text)
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s: got  %s\nwant %s", c.language, got, c.want)
		}
	}
}

func checkCovered(t interface{ Fatalf(string, ...any) }, source string) {
	source = strings.TrimLeft(strings.ToValidUTF8(source, "?"), "\ufeff")
	for _, language := range slices.Sorted(maps.Keys(syntaxes)) {
		end := 0
		for _, token := range append(Split(language, source), Token{Offset: len(source)}) {
			if token.Offset < end || strings.TrimSpace(source[end:token.Offset]) != "" || !strings.HasPrefix(source[token.Offset:], token.Text) {
				t.Fatalf("%s, %q: got %+v after byte %d, want the next piece of the source", language, source, token, end)
			}
			before := source[:token.Offset]
			line, column := 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])
			if token.Kind != 0 && (token.Line != line || token.Column != column) {
				t.Fatalf("%s, %q: got %+v, want it at %d:%d", language, source, token, line, column)
			}
			end = token.Offset + len(token.Text)
		}
	}
}

func TestTokensCoverAnyTextInOrder(t *testing.T) {
	piece := rapid.SampledFrom(append(strings.Fields("f\" ' \" ''' ` ${ { } : \\ / /* */ // # R\"( r#\" é 1 . e+ a ( ) <"), " ", "\n", "\r\n"))
	rapid.Check(t, func(t *rapid.T) { checkCovered(t, strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")) })
	checkCovered(t, strings.Repeat("`${f'{", 200))
}

func FuzzSplit(f *testing.F) {
	for _, c := range cases {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) { checkCovered(t, source) })
}
