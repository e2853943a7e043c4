// Package twig renders the part of the Twig template language that CodeRunner
// questions use: output, set, if and for, with the common filters. Anything else
// is an error that names it. Time and memory are bounded, whatever the template.
package twig

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
)

const (
	maxDepth = 100
	// maxWork counts steps, and the bytes and items that they make.
	maxWork = 16 << 20
	// stepCost lets a template take a million steps.
	stepCost = 16
)

// Late is text that is not known until after rendering, such as a student's
// answer. It can be printed, escaped and joined to other text, but not examined.
type Late struct {
	// Mark and EscapedMark are printed in its place.
	Mark, EscapedMark string
}

// Template is a parsed template.
type Template struct{ body []statement }

// Context is what a template can refer to.
type Context struct {
	// Values are nil, bool, float64, string, []any, *Hash or Late.
	Values map[string]any
	Random *rand.Rand
	// Drew is set once random or shuffle has been used.
	Drew bool
	// Late lists the marks that stand for text which cannot be examined.
	Late []string
	work int
}

// failure is how parsing and rendering unwind.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case failure:
		*err = caught.error
	default:
		panic(caught)
	}
}

// run is one rendering.
type run struct {
	*Context
	vars map[string]any
	out  *strings.Builder
}

type statement func(*run)

func (r *run) spend(n int) {
	if r.work += n; n < 0 || r.work > maxWork {
		panic(failure{errors.New("it takes too many steps, or makes too much text")})
	}
}

func (r *run) print(text string) {
	r.spend(len(text))
	r.out.WriteString(text)
}

func (r *run) all(body []statement) {
	for _, s := range body {
		r.spend(stepCost)
		s(r)
	}
}

// Render fills in the template. All the renderings of one Context share its bounds.
func (t *Template) Render(c *Context) (text string, err error) {
	defer catch(&err)
	r := &run{Context: c, vars: map[string]any{}, out: &strings.Builder{}}
	r.spend(len(c.Values))
	maps.Copy(r.vars, c.Values)
	r.all(t.body)
	return r.out.String(), nil
}

// Parse reads a template.
func Parse(source string) (t *Template, err error) {
	defer catch(&err)
	p := &parser{rest: source}
	body, _ := p.statements()
	return &Template{body}, nil
}

var (
	opener      = regexp.MustCompile(`\{[{%#][-~]?`)
	endVerbatim = regexp.MustCompile(`\{%[-~]?\s*end(verbatim|raw)\s*[-~]?%\}`)
	trimmed     = map[byte]string{'-': " \t\r\n", '~': " \t"}
)

// statements reads up to one of the tags in ends, and returns which.
func (p *parser) statements(ends ...string) (body []statement, end string) {
	defer p.deeper()()
	for {
		at := opener.FindStringIndex(p.rest)
		if at == nil {
			if len(ends) > 0 {
				fail("{%% %s %%} is missing", ends[len(ends)-1])
			}
			return append(body, literal(p.rest)), ""
		}
		open := p.rest[at[0]:at[1]]
		body = append(body, literal(strings.TrimRight(p.rest[:at[0]], trimmed[open[len(open)-1]])))
		p.rest = p.rest[at[1]:]
		switch open[1] {
		case '#':
			comment, rest, closed := strings.Cut(p.rest, "#}")
			if !closed {
				fail("a comment is not closed")
			}
			p.rest = strings.TrimPrefix(rest, "\n")
			if strings.HasSuffix(comment, "-") {
				p.rest = strings.TrimLeft(rest, trimmed['-'])
			}
		case '{':
			value := p.expression(0)
			p.close("}}")
			body = append(body, func(r *run) { r.print(toText(value(r))) })
		default:
			tag := p.name()
			for _, end := range ends {
				if tag == end {
					return body, tag
				}
			}
			body = append(body, p.tag(tag))
		}
	}
}

func literal(text string) statement { return func(r *run) { r.print(text) } }

// close ends a tag. As in PHP, the line break after a statement goes with it.
func (p *parser) close(end string) {
	p.space()
	for _, modifier := range []string{"-", "~", ""} {
		if rest, ok := strings.CutPrefix(p.rest, modifier+end); ok {
			if p.rest = rest; modifier != "" {
				p.rest = strings.TrimLeft(rest, trimmed[modifier[0]])
			} else if end == "%}" {
				p.rest = strings.TrimPrefix(rest, "\n")
			}
			return
		}
	}
	p.unexpected()
}

func (p *parser) block(ends ...string) ([]statement, string) {
	p.close("%}")
	return p.statements(ends...)
}

func (p *parser) tag(name string) statement {
	switch name {
	case "if":
		return p.ifTag()
	case "for":
		return p.forTag()
	case "set":
		return p.setTag()
	case "verbatim", "raw":
		p.close("%}")
		at := endVerbatim.FindStringIndex(p.rest)
		if at == nil {
			fail("{%% end%s %%} is missing", name)
		}
		text := p.rest[:at[0]]
		p.rest = p.rest[at[1]:]
		return literal(text)
	}
	fail("Sparkler does not know the tag {%% %.40s %%} here", name)
	return nil
}

func (p *parser) ifTag() statement {
	defer p.deeper()()
	condition := p.expression(0)
	yes, end := p.block("elseif", "else", "endif")
	var no []statement
	switch end {
	case "elseif":
		no = []statement{p.ifTag()}
	case "else":
		no, _ = p.block("endif")
		fallthrough
	default:
		p.close("%}")
	}
	return func(r *run) {
		if r.truth(condition(r)) {
			r.all(yes)
		} else {
			r.all(no)
		}
	}
}

func (p *parser) setTag() statement {
	name := p.name()
	if p.take("=") {
		value := p.expression(0)
		p.close("%}")
		return func(r *run) { r.vars[name] = value(r) }
	}
	body, _ := p.block("endset")
	p.close("%}")
	return func(r *run) {
		outer := r.out
		r.out = &strings.Builder{}
		r.all(body)
		r.vars[name], r.out = r.out.String(), outer
	}
}

func (p *parser) forTag() statement {
	keyName, name := "_key", p.name()
	if p.take(",") {
		keyName, name = name, p.name()
	}
	p.need("in")
	over := p.expression(0)
	body, end := p.block("else", "endfor")
	var empty []statement
	if end == "else" {
		empty, _ = p.block("endfor")
	}
	p.close("%}")
	return func(r *run) {
		keys, values := r.items(over(r))
		r.spend(len(r.vars) * stepCost)
		outer := maps.Clone(r.vars)
		for i, value := range values {
			at, n := float64(i), float64(len(values))
			r.spend(8 * stepCost)
			r.vars[keyName], r.vars[name] = keys[i], value
			r.vars["loop"] = NewHash("index", at+1, "index0", at, "revindex", n-at, "revindex0", n-at-1, "first", at == 0, "last", at == n-1, "length", n)
			r.all(body)
		}
		if len(values) == 0 {
			r.all(empty)
		}
		// What was set before the loop keeps its new value, and the rest is forgotten.
		for old := range outer {
			if old != keyName && old != name && old != "loop" {
				outer[old] = r.vars[old]
			}
		}
		r.vars = outer
	}
}
