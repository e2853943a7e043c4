package latex

import (
	"strconv"
	"strings"
)

// macro is a command that the statement defines.
type macro struct {
	body      string
	arguments int
	// fallback is the first argument's default, if that is optional.
	fallback string
	optional bool
}

func (c *converter) define(how string, in *scanner) {
	name := strings.TrimPrefix(strings.TrimSpace(in.argument()), `\`)
	var m macro
	if how == "def" {
		m.arguments = strings.Count(in.verbatim("{"), "#")
		m.body = in.until("}")
	} else {
		count, _ := in.option()
		m.arguments, _ = strconv.Atoi(count) // It has none, then.
		m.fallback, m.optional = in.option()
		m.body = in.argument()
	}
	m.arguments = min(m.arguments, 9)
	c.macros[name] = m
}

func (c *converter) expand(m macro, in *scanner) string {
	var pairs []string
	size := len(m.body)
	for i := range m.arguments {
		value := m.fallback
		if i > 0 || !m.optional {
			value = in.argument()
		} else if option, given := in.option(); given {
			value = option
		}
		mark := "#" + strconv.Itoa(i+1)
		pairs, size = append(pairs, mark, value), size+strings.Count(m.body, mark)*len(value)
	}
	if !c.spend(size) {
		return ""
	}
	return strings.NewReplacer(pairs...).Replace(m.body)
}

// tex returns a formula without what only this statement defines.
func (c *converter) tex(source string) string {
	c.depth++
	defer func() { c.depth-- }()
	if !c.spend(len(source)) {
		return ""
	}
	var out strings.Builder
	for in := (&scanner{source}); in.rest != "" && c.work <= maxWork; {
		switch next := in.rest[0]; {
		case next == '%':
			in.comment()
		case next == '|' && c.cell:
			in.skip(1)
			out.WriteString(`\vert `)
		case next == '$':
			// Only \text can hold one, and it would end the formula.
			in.skip(1)
			out.WriteString(`}` + c.tex(in.until("$")) + `\text{`)
		case next != '\\':
			out.WriteString(in.skip(1))
		default:
			name := in.command()
			if m, ok := c.macros[name]; ok {
				out.WriteString(" " + c.tex(c.expand(m, in)) + " ")
				continue
			}
			switch name {
			case "constant":
				out.WriteString(" " + c.constant(in.argument()))
			case "label":
				in.argument()
			case "ensuremath", "nonumber", "xspace":
			case "mbox":
				out.WriteString(`\text`)
			default:
				out.WriteString(`\` + name)
			}
		}
	}
	return oneLine(out.String())
}

func (c *converter) formula(source string) string {
	tex := c.tex(source)
	if c.plain || tex == "" {
		return tex
	}
	return "$" + tex + "$"
}

func (c *converter) display(source string) string {
	if c.cell || c.plain {
		return c.formula(source)
	}
	return block("$$\n" + c.tex(source) + "\n$$")
}
