package twig

import (
	"regexp"
	"strconv"
	"strings"
)

type expression func(*run) any

type parser struct {
	rest  string
	depth int
}

func (p *parser) deeper() (undo func()) {
	if p.depth++; p.depth > maxDepth {
		fail("it is nested more than %d deep", maxDepth)
	}
	return func() { p.depth-- }
}

func (p *parser) space() { p.rest = strings.TrimLeft(p.rest, " \t\r\n") }

func (p *parser) unexpected() {
	line, _, _ := strings.Cut(p.rest, "\n")
	fail("Sparkler cannot read %.30q", line)
}

var (
	nameToken   = regexp.MustCompile(`\A[A-Za-z_]\w*`)
	numberToken = regexp.MustCompile(`\A\d+(\.\d+)?`)
	indexToken  = regexp.MustCompile(`\A\w+`)
	stringToken = regexp.MustCompile(`(?s)\A("(\\.|[^"\\])*"|'(\\.|[^'\\])*')`)
	tagEnd      = regexp.MustCompile(`\A[-~]?(%\}|\}\})`)
	unescape    = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\\`, `\`, `\'`, `'`, `\"`, `"`)
)

func (p *parser) token(pattern *regexp.Regexp) string {
	p.space()
	token := pattern.FindString(p.rest)
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) name() string {
	name := p.token(nameToken)
	if name == "" {
		p.unexpected()
	}
	return name
}

// take takes a sign or a whole word, if it comes next.
func (p *parser) take(token string) bool {
	p.space()
	rest, ok := strings.CutPrefix(p.rest, token)
	if !ok || nameToken.MatchString(token) && indexToken.MatchString(rest) {
		return false
	}
	p.rest = rest
	return true
}

func (p *parser) need(token string) {
	if !p.take(token) {
		p.unexpected()
	}
}

// operators are ordered so that none hides a longer one.
var operators = []struct {
	sign       string
	precedence int
}{
	{"or", 10}, {"and", 15}, {"==", 20}, {"!=", 20}, {"<=", 20}, {">=", 20}, {"<", 20}, {">", 20}, {"not in", 20}, {"in", 20}, {"starts with", 20}, {"ends with", 20},
	{"..", 25}, {"+", 30}, {"-", 30}, {"~", 40}, {"**", 200}, {"*", 60}, {"//", 60}, {"/", 60}, {"%", 60}, {"is", 100}, {"??", 300},
}

func (p *parser) operator(least int) (string, int) {
	if p.space(); tagEnd.MatchString(p.rest) {
		return "", 0
	}
	for _, o := range operators {
		if ahead := *p; ahead.take(o.sign) {
			if o.precedence < least {
				break
			}
			*p = ahead
			return o.sign, o.precedence
		}
	}
	return "", 0
}

func (p *parser) expression(least int) expression {
	defer p.deeper()()
	left := p.operand()
	for {
		sign, precedence := p.operator(least)
		if sign == "" {
			break
		}
		defer p.deeper()()
		if sign == "is" {
			left = p.test(left)
			continue
		}
		if sign != "**" {
			precedence++
		}
		left = binary(sign, left, p.expression(precedence))
	}
	if least > 0 || !p.take("?") {
		return left
	}
	condition, yes, no := left, left, constant("")
	if p.space(); !strings.HasPrefix(p.rest, ":") {
		yes = p.expression(0)
	}
	if p.take(":") {
		no = p.expression(0)
	}
	return func(r *run) any {
		if r.spend(stepCost); r.truth(condition(r)) {
			return yes(r)
		}
		return no(r)
	}
}

func constant(value any) expression { return func(r *run) any { r.spend(stepCost); return value } }

func (p *parser) test(subject expression) expression {
	negated, name := p.take("not"), p.name()
	test, known := tests[name]
	if !known {
		fail("Sparkler does not know the test %.40q", name)
	}
	return func(r *run) any { return test(r, subject(r)) != negated }
}

func (p *parser) operand() expression {
	switch {
	case p.take("not"):
		inner := p.expression(50)
		return func(r *run) any { return !r.truth(inner(r)) }
	case p.take("-"):
		return binary("-", constant(0.0), p.expression(500))
	}
	value := p.primary()
	for {
		subject := value
		switch p.space(); {
		case !strings.HasPrefix(p.rest, "..") && p.take("."):
			key := p.token(indexToken)
			value = func(r *run) any { return r.attribute(subject(r), key) }
		case p.take("["):
			value = p.subscript(subject)
		case p.take("|"):
			value = p.call(filters, "filter", p.name(), subject)
		default:
			return value
		}
		defer p.deeper()()
	}
}

func (p *parser) subscript(subject expression) expression {
	key := constant(0.0)
	if p.space(); !strings.HasPrefix(p.rest, ":") {
		key = p.expression(0)
	}
	if !p.take(":") {
		p.need("]")
		return func(r *run) any { return r.attribute(subject(r), toText(key(r))) }
	}
	length := constant(nil)
	if !p.take("]") {
		length = p.expression(0)
		p.need("]")
	}
	return func(r *run) any { return slice(r, arguments{subject(r), key(r), length(r)}) }
}

func (p *parser) list(end string) (items []expression) {
	for !p.take(end) {
		if items = append(items, p.expression(0)); !p.take(",") {
			p.need(end)
			break
		}
	}
	return items
}

func evaluate(r *run, items []expression) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item(r)
	}
	return values
}

func (p *parser) call(table map[string]function, kind, name string, given ...expression) expression {
	if p.take("(") {
		given = append(given, p.list(")")...)
	}
	return func(r *run) any {
		// A branch that is never taken may use anything.
		f, known := table[name]
		if !known {
			fail("Sparkler does not know the %s %.40q", kind, name)
		}
		return f(r, evaluate(r, given))
	}
}

func (p *parser) primary() expression {
	if token := p.token(numberToken); token != "" {
		n, _ := strconv.ParseFloat(token, 64) // Too large a number is infinite.
		return constant(n)
	}
	if token := p.token(stringToken); token != "" {
		if token[0] == '"' && strings.Contains(token, "#{") {
			fail("Sparkler does not fill in #{…} inside a string")
		}
		return constant(unescape.Replace(token[1 : len(token)-1]))
	}
	switch {
	case p.take("("):
		inner := p.expression(0)
		p.need(")")
		return inner
	case p.take("["):
		items := p.list("]")
		return func(r *run) any { return evaluate(r, items) }
	case p.take("{"):
		return p.hash()
	}
	name := p.name()
	if value, ok := map[string]any{"true": true, "false": false, "null": nil, "none": nil}[strings.ToLower(name)]; ok {
		return constant(value)
	}
	if p.space(); strings.HasPrefix(p.rest, "(") {
		return p.call(functions, "function", name)
	}
	return func(r *run) any {
		r.spend(stepCost)
		if value, ok := r.vars[name]; ok {
			return value
		}
		return undefined{}
	}
}

func (p *parser) hash() expression {
	var parts []expression
	for !p.take("}") {
		if name := p.token(nameToken); name != "" {
			parts = append(parts, constant(name))
		} else {
			parts = append(parts, p.expression(1))
		}
		p.need(":")
		if parts = append(parts, p.expression(0)); !p.take(",") {
			p.need("}")
			break
		}
	}
	return func(r *run) any { return NewHash(evaluate(r, parts)...) }
}
