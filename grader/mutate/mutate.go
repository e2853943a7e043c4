// Package mutate lists small changes to source code, of the kind that a student
// makes by mistake. It reads tokens and no grammar, so a change may fail to
// compile, or may change nothing. Running them is left to the grader.
package mutate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sparkler/grader/tokens"
)

// Change puts To in the place of one token.
type Change struct {
	// Line and Column count from 1.
	Line   int    `json:"line"`
	Column int    `json:"column"`
	From   string `json:"from"`
	To     string `json:"to"`
	offset int
}

// Apply returns source with the change made.
func (c Change) Apply(source string) string {
	return source[:c.offset] + c.To + source[c.offset+len(c.From):]
}

// Describe says the change in words.
func (c Change) Describe() string {
	if c.To == "" {
		return fmt.Sprintf("`%s` removed", c.From)
	}
	return fmt.Sprintf("`%s` changed to `%s`", c.From, c.To)
}

var (
	// binary are changed between two operands alone.
	binary = map[string][]string{
		"<": {"<=", ">"}, "<=": {"<", "=="}, ">": {">=", "<"}, ">=": {">", "=="},
		"==": {"!="}, "!=": {"=="}, "===": {"!=="}, "!==": {"==="},
		"+": {"-"}, "-": {"+"}, "*": {"+"}, "/": {"*"}, "//": {"/", "*"}, "%": {"*"}, "**": {"*"},
		"+=": {"-=", "="}, "-=": {"+="}, "*=": {"+="}, "/=": {"*="}, "//=": {"*="}, "%=": {"*="},
		"&&": {"||"}, "||": {"&&"}, "and": {"or"}, "or": {"and"}, "..": {"..="}, "..=": {".."},
	}
	anywhere = map[string]string{
		"True": "False", "False": "True", "true": "false", "false": "true", "++": "--", "--": "++", "break": "continue", "continue": "break",
	}
	called = map[string]string{"min": "max", "max": "min", "any": "all", "all": "any", "floor": "ceil", "ceil": "floor"}

	operandWords = strings.Fields("True False None true false null nullptr this self undefined")
	// typeMarks may stand between the brackets of a type's parameters.
	typeMarks = strings.Fields(", :: . * & [ ] ( ) ? : ' ...")
	decimal   = regexp.MustCompile(`^(0|[1-9]\d{0,17})(\.\d+)?([fFlLuUn]*|[iuf]\d+|[iu]size)$`)
	// directive is a line that only names other code.
	directive = regexp.MustCompile(`^\s*(#\s*(include|pragma|if)|#!?\[|import\b|from\s+\S+\s+import\b|use\s|if\s+__name__\b)`)
)

// All returns the changes to one file, in the order of the text.
func All(language, source string) (changes []Change) {
	code := slices.DeleteFunc(tokens.Split(language, source), func(t tokens.Token) bool { return t.Kind == tokens.Comment })
	// Every token then has neighbours.
	f := file{language, slices.Concat(make([]tokens.Token, 3), code, make([]tokens.Token, 1)), map[int]bool{}}
	f.findTypeBrackets()
	skipped := map[int]bool{}
	for i, line := range strings.Split(source, "\n") {
		skipped[i+1] = directive.MatchString(line)
	}
	for i, t := range f.code {
		if t.Kind == 0 || t.Kind == tokens.Text || skipped[t.Line] || f.inType[i] {
			continue
		}
		for _, to := range f.replacements(i) {
			changes = append(changes, Change{Line: t.Line, Column: t.Column, From: t.Text, To: to, offset: t.Offset})
		}
	}
	return changes
}

type file struct {
	language string
	code     []tokens.Token
	// inType marks the tokens of a type's parameters, as in List<int[]>.
	inType map[int]bool
}

func (f file) replacements(i int) []string {
	before, t, after := f.code[i-1], f.code[i], f.code[i+1]
	switch {
	case t.Kind == tokens.Number:
		// Neither the size of an array, as in int a[100], nor a tuple's field is a value.
		if before.Text == "." || before.Text == "[" && f.code[i-2].Kind == tokens.Name && f.code[i-3].Kind == tokens.Keyword && f.declares(f.code[i-3].Text) {
			return nil
		}
		return neighbours(t.Text)
	case anywhere[t.Text] != "":
		return []string{anywhere[t.Text]}
	case called[t.Text] != "" && after.Text == "(":
		return []string{called[t.Text]}
	case t.Text == "not" && t.Kind == tokens.Keyword, t.Text == "!" && !isOperand(before), t.Text == "-" && !isOperand(before):
		return []string{""}
	case !isOperand(before) || f.inType[i-1]:
		return nil
	case t.Text == "+" && (isString(before) || isString(after)):
		return nil
	case t.Text == "*" && f.isPointer(i):
		return nil
	case t.Text == "//" && f.language != "python", strings.HasPrefix(t.Text, "..") && f.language != "rust":
		return nil
	}
	return binary[t.Text]
}

func (f file) declares(keyword string) bool {
	return (f.language == "c" || f.language == "cpp") && slices.Contains(strings.Fields("char short int long float double bool unsigned"), keyword)
}

func isOperand(t tokens.Token) bool {
	if t.Kind == tokens.Text {
		// The rest open the code inside a text.
		return !strings.HasSuffix(t.Text, "{")
	}
	return t.Kind == tokens.Name || t.Kind == tokens.Number || slices.Contains([]string{")", "]", "++", "--"}, t.Text) || slices.Contains(operandWords, t.Text)
}

func isString(t tokens.Token) bool { return t.Kind == tokens.Text && strings.Contains(t.Text, `"`) }

// isPointer goes by the spacing: a product has space on both sides of its star, or on neither.
func (f file) isPointer(i int) bool {
	before, t, after := f.code[i-1], f.code[i], f.code[i+1]
	if f.language == "python" || f.language == "javascript" || f.language == "java" {
		return false
	}
	return (before.Offset+len(before.Text) == t.Offset) != (t.Offset+1 == after.Offset) || slices.Contains([]string{")", ","}, after.Text)
}

func (f file) findTypeBrackets() {
	const longest = 60
	if f.language == "python" || f.language == "javascript" || f.language == "c" || f.language == "go" {
		return
	}
	for i, t := range f.code {
		if t.Text != "<" || f.inType[i] {
			continue
		}
		depth, round := 1, 0
		for j := i + 1; j < min(len(f.code), i+longest) && depth > 0 && round >= 0; j++ {
			switch next := f.code[j]; {
			case next.Text == "<":
				depth++
			case next.Kind == tokens.Mark && strings.Trim(next.Text, ">") == "":
				depth -= len(next.Text)
			case next.Text == "(":
				round++
			case next.Text == ")", next.Kind == tokens.Text, next.Text == "and", next.Text == "or", next.Kind == tokens.Mark && !slices.Contains(typeMarks, next.Text):
				if round--; next.Text != ")" {
					round = -1
				}
			}
			for k := i; depth <= 0 && k <= j; k++ {
				f.inType[k] = true
			}
		}
	}
}

// neighbours returns a decimal number with one more, and with one less.
func neighbours(number string) (texts []string) {
	parts := decimal.FindStringSubmatch(number)
	if parts == nil {
		return nil
	}
	whole, _ := strconv.ParseInt(parts[1], 10, 64)
	for _, n := range []int64{whole + 1, whole - 1} {
		if n >= 0 {
			texts = append(texts, strconv.FormatInt(n, 10)+parts[2]+parts[3])
		}
	}
	return texts
}
