// Package latex turns the LaTeX of a problem's statement into Markdown. It knows
// the commands that statements use, keeps formulas as they are, and names the
// rest. It is no TeX, and it reads files only through its caller.
package latex

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	maxDepth = 40
	// maxWork bounds the bytes converted, which macros can multiply.
	maxWork = 4 << 20
	maxLost = 100
)

// Files is what a statement can refer to.
type Files struct {
	// Image returns the address of a picture, or "".
	Image func(name string) string
	// Text reads a file for \input.
	Text      func(name string) (string, error)
	Constants map[string]string
}

// Document is a converted statement.
type Document struct {
	// Title is plain text.
	Title, Markdown string
	// Lost names the commands and environments that were not understood.
	Lost []string
}

type converter struct {
	Files
	Document
	numbering
	macros      map[string]macro
	footnotes   []string
	depth, work int
	// plain is set inside code and titles, which take no markup, and cell inside a table.
	plain, cell bool
}

// Convert never fails: what it cannot read is in Lost.
func Convert(source string, files Files) Document {
	c := &converter{Files: files, numbering: number(source), macros: map[string]macro{}}
	text := c.convert(source)
	if len(c.footnotes) > 0 {
		text += "\n\n" + strings.Join(c.footnotes, "\n\n")
	}
	c.Markdown = norm.NFC.String(strings.TrimSpace(text))
	return c.Document
}

func (c *converter) lose(what string) {
	if len(c.Lost) < maxLost && !slices.Contains(c.Lost, what) {
		c.Lost = append(c.Lost, what)
	}
}

// spend reports whether n more bytes may be worked on.
func (c *converter) spend(n int) bool {
	if c.work += n + 1; c.work > maxWork || c.depth > maxDepth {
		c.lose("text that is too long or too deeply nested")
		return false
	}
	return true
}

// writer joins text and blocks with the white space that Markdown wants.
type writer struct{ text []byte }

func (w *writer) write(text string) {
	if strings.HasPrefix(text, "\n\n") {
		w.text = bytes.TrimRight(w.text, " \n")
	} else if w.endsWith('\n') {
		text = strings.TrimLeft(text, " ")
	}
	w.text = append(w.text, text...)
}

func (w *writer) endsWith(c byte) bool { return len(w.text) > 0 && w.text[len(w.text)-1] == c }

func block(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return "\n\n" + text + "\n\n"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var ligatures = [][2]string{{"---", "—"}, {"--", "–"}, {"``", "“"}, {"''", "”"}, {"`", "‘"}}

func (c *converter) convert(source string) string {
	c.depth++
	defer func() { c.depth-- }()
	if !c.spend(len(source)) {
		return ""
	}
	var out writer
	for in := (&scanner{source}); in.rest != "" && c.work <= maxWork; {
		switch next := in.rest[0]; next {
		case '%':
			in.comment()
		case ' ', '\t', '\n', '\r':
			if in.space() > 1 {
				out.write("\n\n")
			} else if !out.endsWith('\n') && !out.endsWith(' ') {
				out.write(" ")
			}
		case '{':
			out.write(c.convert(in.argument()))
		case '}':
			in.skip(1)
		case '~':
			in.skip(1)
			out.write("\u00a0")
		case '$':
			if in.take("$$") {
				out.write(c.display(in.until("$$")))
			} else {
				in.skip(1)
				out.write(c.formula(in.until("$")))
			}
		case '\\':
			out.write(c.command(in.command(), in))
		default:
			out.write(c.character(in, &out))
		}
	}
	return string(out.text)
}

func (c *converter) character(in *scanner, out *writer) string {
	for _, pair := range ligatures {
		if !c.plain && in.take(pair[0]) {
			return pair[1]
		}
	}
	next := in.skip(1)
	if !c.plain && (next == "-" || next == "+") && out.endsWith('\n') {
		return `\` + next
	}
	return c.literal(next)
}

var markup = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `<`, `\<`, `>`, `\>`, `#`, `\#`, `$`, `\$`, "`", "\\`", `|`, `\|`, `&`, `\&`, `~`, `\~`)

func (c *converter) literal(text string) string {
	if c.plain {
		return text
	}
	return markup.Replace(text)
}

func (c *converter) plainly(source string) string {
	was := c.plain
	c.plain = true
	defer func() { c.plain = was }()
	return norm.NFC.String(oneLine(c.convert(source)))
}

func (c *converter) code(text string) string {
	if c.plain || text == "" {
		return text
	}
	if c.cell {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	fence := "`"
	for strings.Contains(text, fence) && len(fence) < 10 {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// styled keeps spaces outside the marks, which cannot span paragraphs.
func (c *converter) styled(mark, source string) string {
	if mark == "`" && (c.plain || !strings.Contains(strings.ReplaceAll(source, `\$`, ""), "$")) {
		return c.code(c.plainly(source))
	}
	text := c.convert(source)
	inner := strings.TrimSpace(text)
	if c.plain || inner == "" || strings.Contains(inner, "\n\n") {
		return text
	}
	before, after, _ := strings.Cut(text, inner)
	if mark == "`" {
		return before + "<code>" + inner + "</code>" + after
	}
	return before + mark + inner + mark + after
}
