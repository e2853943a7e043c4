package exercises

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"sparkler/exercises/literal"
)

const maxCallBytes = 256 * kb

var (
	callKeys = []string{"call", "returns", "raises", "leaves", "tolerance"}
	// exception is a type's name, with or without a part of its message.
	exception = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*((\.|::)[\pL\pN_$]+)*(: .+)?$`)
	// bareText is taken for a string, as YAML takes it, though it has no quotes.
	bareText = regexp.MustCompile(`^\pL[^()\[\]{}*+]*$`)
	// simpleValue means the same to YAML and to package literal.
	simpleValue = regexp.MustCompile(`^(-?\w[\w.+-]*|\([-\w., ]*\)|\[[-\w., ]*\]|'[\w ]*')$`)
)

// call reads a test's callKeys, and reports whether it is a function test.
func (f *fields) call(e *Exercise, t *Test, number int) bool {
	if !f.filled("call") {
		f.refuse("call", callKeys[1:]...)
		return f.suggested["call"] || f.has("returns") || f.has("raises")
	}
	before := len(f.problems)
	t.Name = cmp.Or(t.Name, fmt.Sprintf("Test %d", number))
	c := &Call{Expression: strings.TrimSpace(f.fileText("call", maxCallBytes)), Raises: f.label("raises"), Prints: f.has("expected_output")}
	t.Call = c
	c.Returns, c.Leaves = f.literal("returns"), f.literal("leaves")
	c.Tolerance = f.tolerance()
	f.refuseWith("call", "file", "args", "files", "expected_files", "shown", "case")
	if !c.Prints {
		f.refuse("expected_output", "compare")
	}
	if len(f.problems) > before {
		return true
	}
	call, err := literal.ParseCall(c.Expression)
	left, _ := literal.Parse(c.Leaves)
	switch {
	case err != nil:
		f.fail("call", "call cannot be read: %s", err)
	case len(call.Keywords) > 0 && e.Language != "python":
		f.fail("call", "arguments have names in Python alone")
	case c.Raises != "" && c.Returns != "":
		f.fail("raises", "a test has both returns and raises; keep one")
	case c.Raises != "" && e.Language == "c":
		f.fail("raises", "C has no exceptions to raise")
	case c.Raises != "" && !exception.MatchString(c.Raises):
		f.fail("raises", `raises must be an exception's name, and may go on with ": " and a part of its message`)
	case c.Leaves != "" && (left.Kind != literal.List || len(left.Items) == 0 || len(left.Items) > len(call.Arguments)):
		f.fail("leaves", "leaves must list what the first arguments hold after the call, such as [[1, 2, 3]] for one list")
	case c.Returns+c.Raises+c.Leaves == "" && !c.Prints && !f.suggested["returns"] && !f.suggested["raises"]:
		f.fail("call", "test %s expects nothing; give returns, raises, leaves or expected_output", quote(t.Name))
	case c.Prints:
		if fault := e.testFault(*t); fault != "" {
			f.fail("expected_output", "test %s: %s", quote(t.Name), fault)
		} else if rule := e.CompareOf(*t).Rule; rule == RuleChecker || rule == RuleInteractor {
			f.fail("expected_output", "what a call prints cannot go to the %s; add compare: default", rule)
		}
	}
	return true
}

// literal returns a key's value in one notation, or "" if it is absent.
func (f *fields) literal(key string) string {
	n := f.values[key]
	if _, given := f.lines[key]; !given {
		return ""
	} else if n == nil {
		return literal.Value{Kind: literal.Null}.String()
	}
	before := len(f.problems)
	var text strings.Builder
	if f.spell(&text, n, key, 0); len(f.problems) > before {
		return ""
	}
	v, err := literal.Parse(text.String())
	isBlock := n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	if err != nil && n.Kind == yaml.ScalarNode && (bareText.MatchString(n.Value) || isBlock && strings.HasSuffix(n.Value, "\n")) {
		v, err = literal.Value{Kind: literal.String, Text: n.Value}, nil
	}
	switch {
	case err != nil:
		f.fail(key, "%s cannot be read: %s", key, err)
	case len(v.String()) > maxCallBytes:
		f.fail(key, "%s is too large: the limit is %s", key, formatSize(maxCallBytes))
	case v.Contains(func(v literal.Value) bool { return math.IsNaN(v.Float) }):
		f.fail(key, "%s holds NaN, which equals nothing", key)
	default:
		return v.String()
	}
	return ""
}

// spell writes a value back as it was typed, for package literal to read. YAML
// takes [(1, 2)] for a list of two texts, which join to the same again.
func (f *fields) spell(out *strings.Builder, n *yaml.Node, key string, depth int) {
	switch n = resolve(n); {
	case len(f.problems) >= maxProblems:
	case depth > maxJSONDepth || out.Len() > maxCallBytes:
		f.fail(key, "%s is larger than %s, or nested more than %d deep", key, formatSize(maxCallBytes), maxJSONDepth)
	case n.Tag == jsonNull:
		out.WriteString("null")
	case n.Kind == yaml.ScalarNode:
		text, _ := f.scalar(n, key)
		if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && n.Tag != jsonBare {
			text = strconv.Quote(text)
		} else if depth > 0 && (strings.Count(text, `"`)%2 == 1 || strings.Count(text, "'")%2 == 1) {
			f.fail(key, `YAML would split %s inside its quotes; write "%s: |-" and put the value on the next line`, key, key)
		}
		out.WriteString(text)
	default:
		brackets := map[yaml.Kind]string{yaml.SequenceNode: "[]", yaml.MappingNode: "{}"}[n.Kind]
		out.WriteString(brackets[:1])
		for i, child := range n.Content {
			switch isValue := n.Kind == yaml.MappingNode && i%2 == 1; {
			case isValue && !isBlank(child):
				out.WriteString(": ")
			case !isValue && i > 0:
				out.WriteString(", ")
			}
			f.spell(out, child, key, depth+1)
		}
		out.WriteString(brackets[1:])
	}
}

func (m *manifestWriter) call(t Test) {
	if t.Call == nil {
		return
	}
	m.text("    call", t.Call.Expression)
	for _, key := range []File{{"returns", t.Call.Returns}, {"leaves", t.Call.Leaves}} {
		if v, err := literal.Parse(key.Content); err == nil {
			key.Content = v.String()
		}
		if simpleValue.MatchString(key.Content) {
			m.WriteString("    " + key.Name + ": " + key.Content + "\n")
		} else if key.Content != "" {
			m.WriteString("    " + key.Name + ": |-\n      " + strings.ReplaceAll(key.Content, "\n", " ") + "\n")
		}
	}
	if t.Call.Raises != "" {
		m.text("    raises", t.Call.Raises)
	}
	m.number("    tolerance", t.Call.Tolerance, 0)
	if t.Input != "" {
		m.text("    input", t.Input)
	}
	if t.Call.Prints {
		m.text("    expected_output", t.ExpectedOutput)
	}
}
