package literal

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Parse reads a value in the notation of Python, JavaScript or JSON. Its error
// is safe to show.
func Parse(text string) (Value, error) {
	p := parser{rest: text}
	v := p.value(0)
	return v, p.finish()
}

// ParseCall reads a call whose arguments are values, such as area(2, 3.5).
func ParseCall(text string) (Call, error) {
	p := parser{rest: text}
	call := Call{Function: p.match(functionName)}
	if call.Function == "" || !p.take("(") {
		return Call{}, errors.New("write a function's name and its arguments, such as area(2, 3)")
	}
	p.sequence(")", func() {
		if keyword := p.match(keywordStart); keyword != "" {
			call.Keywords = append(call.Keywords, strings.TrimRight(keyword, "= "))
		} else if len(call.Keywords) > 0 {
			p.fail("an argument with a name")
		}
		call.Arguments = append(call.Arguments, p.value(0))
	})
	p.take(";")
	return call, p.finish()
}

const name = `[\pL_$][\pL\pN_$]*`

var (
	functionName = regexp.MustCompile(`^` + name + `((\.|::)` + name + `)*`)
	keywordStart = regexp.MustCompile(`^` + name + ` *=`)
	word         = regexp.MustCompile(`^[-+]?` + name)
	bareKey      = regexp.MustCompile(`^` + name + `\s*:`)
	floatText    = regexp.MustCompile(`^[-+]?((\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]?\d+)?|\d[\d_]*[eE][-+]?\d+)[fF]?`)
	intText      = regexp.MustCompile(`^[-+]?(0[xX][\da-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+|\d[\d_]*)[nL]?`)
	floatCall    = regexp.MustCompile(`^float\(["'][-+]?(inf|nan)["']\)`)
	emptySet     = regexp.MustCompile(`^set\(\s*\)`)
	quoteStart   = regexp.MustCompile(`^b?["']`)
)

var words = map[string]Value{
	"None": {Kind: Null}, "null": {Kind: Null}, "nil": {Kind: Null}, "NULL": {Kind: Null}, "nullptr": {Kind: Null},
	"undefined": {Kind: Undefined},
	"True":      {Kind: Bool, Text: "true"}, "true": {Kind: Bool, Text: "true"},
	"False": {Kind: Bool, Text: "false"}, "false": {Kind: Bool, Text: "false"},
	"inf": {Kind: Float, Float: math.Inf(1)}, "Infinity": {Kind: Float, Float: math.Inf(1)},
	"-inf": {Kind: Float, Float: math.Inf(-1)}, "-Infinity": {Kind: Float, Float: math.Inf(-1)},
	"nan": {Kind: Float, Float: math.NaN()}, "NaN": {Kind: Float, Float: math.NaN()},
}

// parser keeps its first error, and reads nothing after it.
type parser struct {
	rest string
	err  error
}

func (p *parser) fail(wanted string) {
	switch p.skipSpace(); {
	case p.err != nil:
	case p.rest == "":
		p.err = fmt.Errorf("expected %s at the end", wanted)
	default:
		p.err = fmt.Errorf("expected %s at %.20q", wanted, p.rest)
	}
	p.rest = ""
}

func (p *parser) finish() error {
	if p.skipSpace(); p.rest != "" {
		p.fail("nothing more")
	}
	return p.err
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeft(p.rest, " \t\r\n") }

func (p *parser) take(token string) (ok bool) {
	p.skipSpace()
	p.rest, ok = strings.CutPrefix(p.rest, token)
	return ok
}

func (p *parser) match(pattern *regexp.Regexp) string {
	p.skipSpace()
	text := pattern.FindString(p.rest)
	p.rest = p.rest[len(text):]
	return text
}

// sequence reads items up to end, and reports whether it met a comma.
func (p *parser) sequence(end string, item func()) (comma bool) {
	for p.err == nil && !p.take(end) {
		if item(); p.take(end) {
			break
		}
		if comma = true; !p.take(",") {
			p.fail("a comma or " + end)
		}
	}
	return comma
}

func (p *parser) value(depth int) Value {
	var v Value
	add := func() { v.Items = append(v.Items, p.value(depth+1)) }
	switch {
	case depth > maxDepth:
		p.fail(fmt.Sprintf("at most %d levels of brackets", maxDepth))
	case p.take("["):
		v.Kind = List
		p.sequence("]", add)
	case p.take("("):
		v.Kind = Tuple
		if !p.sequence(")", add) && len(v.Items) == 1 {
			return v.Items[0]
		}
	case p.take("{"):
		return p.braces(depth)
	default:
		return p.scalar()
	}
	return v
}

// braces reads a map or a set, as its first item decides.
func (p *parser) braces(depth int) Value {
	v := Value{Kind: Map}
	p.sequence("}", func() {
		p.skipSpace()
		key := strings.TrimRight(bareKey.FindString(p.rest), ": \t\r\n")
		if _, reserved := words[key]; key != "" && !reserved {
			p.take(key)
			v.Items = append(v.Items, Value{Kind: String, Text: key})
		} else {
			v.Items = append(v.Items, p.value(depth+1))
		}
		switch {
		case v.Kind == Set:
		case p.take(":"):
			v.Items = append(v.Items, p.value(depth+1))
		case len(v.Items) == 1:
			v.Kind = Set
		default:
			p.fail("a colon")
		}
	})
	return v
}

func (p *parser) scalar() Value {
	if start := p.match(quoteStart); start != "" {
		return p.quoted(start[len(start)-1], start[0] == 'b')
	}
	if text := p.match(floatText); text != "" {
		// A number out of range is infinite, as in Python.
		f, _ := strconv.ParseFloat(strings.ReplaceAll(strings.TrimRight(text, "fF"), "_", ""), 64)
		return Value{Kind: Float, Float: f}
	}
	if text := strings.ReplaceAll(strings.TrimRight(p.match(intText), "nL"), "_", ""); text != "" {
		base := 10
		if strings.ContainsAny(text, "xXbBoO") {
			base = 0
		}
		if len(text) <= maxDigits/2 {
			if n, ok := new(big.Int).SetString(text, base); ok {
				return Value{Kind: Int, Text: n.String()}
			}
		}
		p.fail(fmt.Sprintf("an integer of at most %d digits", maxDigits/2))
	}
	if text := p.match(floatCall); text != "" {
		f, _ := strconv.ParseFloat(text[len("float('"):len(text)-len("')")], 64)
		if strings.Contains(text, "nan") {
			f = math.NaN()
		}
		return Value{Kind: Float, Float: f}
	}
	if p.match(emptySet) != "" {
		return Value{Kind: Set}
	}
	v, ok := words[word.FindString(p.rest)]
	if p.skipSpace(); !ok {
		p.fail("a value (text goes in quotes, and nothing is calculated)")
	}
	p.match(word)
	return v
}

var shortEscapes = map[string]string{`\"`: `"`, `\'`: `'`, `\/`: `/`, `\0`: "\x00"}

func (p *parser) quoted(quote byte, isBytes bool) Value {
	var text strings.Builder
	for p.rest != "" && p.rest[0] != quote {
		start := p.rest[:min(2, len(p.rest))]
		isOctal := len(p.rest) > 2 && start == `\0` && p.rest[2] >= '0' && p.rest[2] <= '7'
		if short, ok := shortEscapes[start]; ok && !isOctal {
			text.WriteString(short)
			p.rest = p.rest[2:]
			continue
		}
		if r, ok := surrogatePair(p.rest); ok {
			text.WriteRune(r)
			p.rest = p.rest[len(`\ud83d\ude00`):]
			continue
		}
		r, multibyte, rest, err := strconv.UnquoteChar(p.rest, 0)
		switch {
		case err != nil:
			p.fail(`an escape such as \n or \\`)
			return Value{}
		case isBytes && !multibyte:
			text.WriteByte(byte(r))
		default:
			text.WriteRune(r)
		}
		p.rest = rest
	}
	if !p.take(string(quote)) {
		p.fail("a closing quote")
	}
	if isBytes {
		return Value{Kind: Bytes, Text: text.String()}
	}
	return Value{Kind: String, Text: text.String()}
}

func surrogatePair(text string) (rune, bool) {
	if len(text) < 12 || text[:2] != `\u` || text[6:8] != `\u` {
		return 0, false
	}
	high, _ := strconv.ParseUint(text[2:6], 16, 16)
	low, _ := strconv.ParseUint(text[8:12], 16, 16)
	r := utf16.DecodeRune(rune(high), rune(low))
	return r, r != utf8.RuneError
}
