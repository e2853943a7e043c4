package literal

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// notation is how a language writes values. A collection's entry is its opening
// and its closing, around a space.
type notation struct {
	null, undefined, infinity, nan string
	list, tuple, set, mapping      string
	// pair is what comes before, between and after a key and its value.
	pair [3]string
}

var (
	colon     = [3]string{"", ": ", ""}
	notations = map[string]notation{
		"":           {"None", "undefined", "inf", "nan", "[ ]", "( )", "{ }", "{ }", colon},
		"python":     {"None", "None", "inf", "nan", "[ ]", "( )", "{ }", "{ }", colon},
		"javascript": {"null", "undefined", "Infinity", "NaN", "[ ]", "[ ]", "new\u00a0Set([ ])", "{ }", colon},
		"java":       {"null", "nothing", "Infinity", "NaN", "[ ]", "[ ]", "Set.of( )", "{ }", [3]string{"", "=", ""}},
		"cpp":        {"nullptr", "nothing", "INFINITY", "NAN", "{ }", "{ }", "{ }", "{ }", [3]string{"{", ", ", "}"}},
		"c":          {"NULL", "nothing", "INFINITY", "NAN", "{ }", "{ }", "{ }", "{ }", [3]string{"{", ", ", "}"}},
		"go":         {"nil", "nothing", "Inf", "NaN", "{ }", "( )", "{ }", "{ }", colon},
		"rust":       {"None", "()", "inf", "NaN", "[ ]", "( )", "{ }", "{ }", colon},
	}
)

// Show writes a value as a student of the language would.
func Show(language string, v Value) string {
	var out strings.Builder
	show(&out, language, v)
	return out.String()
}

// Show writes the call as a student of the language would.
func (c Call) Show(language string) string {
	shown := make([]string, len(c.Arguments))
	for i, argument := range c.Arguments {
		shown[i] = Show(language, argument)
		if k := i - len(c.Arguments) + len(c.Keywords); k >= 0 {
			shown[i] = c.Keywords[k] + "=" + shown[i]
		}
	}
	return c.Function + "(" + strings.Join(shown, ", ") + ")"
}

func show(out *strings.Builder, language string, v Value) {
	n, known := notations[language]
	if !known {
		n = notations["javascript"]
	}
	isPython := language == "python" || language == ""
	switch {
	case v.Kind == Null:
		out.WriteString(n.null)
	case v.Kind == Undefined:
		out.WriteString(n.undefined)
	case v.Kind == Bool && isPython:
		out.WriteString(strings.ToUpper(v.Text[:1]) + v.Text[1:])
	case v.Kind == Float:
		out.WriteString(n.float(v.Float))
	case v.Kind == String, v.Kind == Bytes:
		out.WriteString(quote(v, isPython))
	case v.Kind == Set && isPython && len(v.Items) == 0:
		out.WriteString("set()")
	case v.IsCollection():
		open, end, _ := strings.Cut(map[Kind]string{List: n.list, Tuple: n.tuple, Set: n.set, Map: n.mapping}[v.Kind], " ")
		out.WriteString(strings.ReplaceAll(open, "\u00a0", " "))
		n.items(out, language, v)
		if open == "(" && len(v.Items) == 1 {
			out.WriteString(",")
		}
		out.WriteString(end)
	default:
		out.WriteString(v.Text)
	}
}

func (n notation) items(out *strings.Builder, language string, v Value) {
	for i := 0; i < len(v.Items); i++ {
		if i > 0 {
			out.WriteString(", ")
		}
		if v.Kind != Map {
			show(out, language, v.Items[i])
			continue
		}
		out.WriteString(n.pair[0])
		show(out, language, v.Items[i])
		out.WriteString(n.pair[1])
		i++
		show(out, language, v.Items[i])
		out.WriteString(n.pair[2])
	}
}

func (n notation) float(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return n.nan
	case math.IsInf(f, 1):
		return n.infinity
	case math.IsInf(f, -1):
		return "-" + n.infinity
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func quote(v Value, isPython bool) string {
	text := strconv.Quote(v.Text)
	if v.Kind == Bytes {
		var escaped strings.Builder
		for _, b := range []byte(v.Text) {
			if b < utf8.RuneSelf {
				q := strconv.Quote(string(rune(b)))
				escaped.WriteString(q[1 : len(q)-1])
			} else {
				escaped.WriteString(`\x` + strconv.FormatUint(uint64(b), 16))
			}
		}
		text = `"` + escaped.String() + `"`
	}
	if isPython && !strings.Contains(v.Text, "'") {
		text = "'" + strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`) + "'"
	}
	if v.Kind == Bytes {
		return "b" + text
	}
	return text
}

// Noun names the value's type, for a sentence.
func Noun(language string, v Value) string {
	if v.Kind == Null || v.Kind == Undefined {
		return Show(language, v)
	}
	switch {
	case v.Kind == List && language != "python":
		return "an array or list"
	case v.Kind == Map && language == "python":
		return "a dictionary"
	case v.Kind == Map && language == "javascript":
		return "an object"
	}
	return map[Kind]string{
		Bool: "a Boolean", Int: "a number", Float: "a number", String: "a string", Bytes: "bytes",
		List: "a list", Tuple: "a tuple", Set: "a set", Map: "a map", Other: "an object that is not plain data",
	}[v.Kind]
}

// String writes the value on one line, so that Parse reads it back.
func (v Value) String() string { return Show("", v) }
