package latex

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// wrappers only place their content, by how many arguments they take.
	wrappers = counted(`document center flushleft flushright samepage small footnotesize figure table sloppypar`, `minipage subfigure multicols adjustbox`, `wrapfigure wraptable`)
	// displays are set as formulas, inside the named environment.
	displays = map[string]string{"equation": "", "displaymath": "", "align": "aligned", "eqnarray": "aligned", "gather": "gathered", "multline": "gathered"}
)

func (c *converter) environment(whole string, in *scanner) string {
	name, end := strings.TrimSuffix(whole, "*"), `\end{`+whole+`}`
	if slices.Contains([]string{"verbatim", "Verbatim", "lstlisting", "minted", "alltt", "comment"}, name) {
		in.option()
		if name == "minted" {
			in.argument()
		}
		if text := in.verbatim(end); name != "comment" {
			return listing(text)
		}
		return ""
	}
	body := &scanner{in.until(end)}
	if inner, ok := displays[name]; ok {
		if inner != "" {
			return c.display(fmt.Sprintf(`\begin{%s}%s\end{%[1]s}`, inner, body.rest))
		}
		return c.display(body.rest)
	}
	body.option()
	if count, ok := wrappers[name]; ok {
		for range count {
			body.argument()
		}
		if strings.HasSuffix(name, "figure") && c.figure == "" {
			if _, caption, found := strings.Cut(body.rest, `\caption`); found {
				c.figure = fmt.Sprintf("%.200s", c.plainly((&scanner{caption}).argument()))
				defer func() { c.figure = "" }()
			}
		}
		return block(c.convert(body.rest))
	}
	switch name {
	case "itemize", "enumerate", "description", "compactitem", "compactenum":
		return c.list(strings.Contains(name, "enum"), body)
	case "tabularx", "tabular", "longtable":
		if name == "tabularx" || whole == "tabular*" {
			body.argument()
		}
		body.argument()
		return c.table(body)
	case "quote", "quotation", "verse":
		return block("> " + strings.ReplaceAll(strings.TrimSpace(c.convert(body.rest)), "\n", "\n> "))
	case "Input", "Output", "Interaction":
		return block("## " + name + block(c.convert(body.rest)))
	case "math":
		return c.formula(body.rest)
	}
	c.lose(fmt.Sprintf("the environment %.40s", name))
	if strings.HasSuffix(name, "picture") {
		return ""
	}
	return block(c.convert(body.rest))
}

func listing(text string) string {
	fence := "```"
	for strings.Contains(text, fence) && len(fence) < 20 {
		fence += "`"
	}
	return block(fence + "\n" + strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n") + "\n" + fence)
}

func (c *converter) list(numbered bool, body *scanner) string {
	var items []string
	for i, source := range body.split(`\item`)[1:] {
		item, mark, term := &scanner{source}, "- ", ""
		if numbered {
			mark = strconv.Itoa(i+1) + ". "
		}
		if text, ok := item.option(); ok {
			term = c.styled("**", text) + " "
		}
		text := strings.TrimSpace(term + strings.TrimSpace(c.convert(item.rest)))
		items = append(items, mark+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(mark))))
	}
	return block(strings.Join(items, "\n"))
}

var columnSpan = regexp.MustCompile(`\\multicolumn\s*\{(\d\d?)\}`)

// table takes the first row as the heading, since Markdown must have one.
func (c *converter) table(body *scanner) string {
	const maxColumns = 64
	inner := c.cell
	c.cell = true
	defer func() { c.cell = inner }()
	var rows [][]string
	width := 0
	for _, source := range body.split(`\\`) {
		line := &scanner{source}
		line.option()
		var row []string
		for _, cell := range line.split("&") {
			row = append(row, oneLine(c.convert(cell)))
			if m := columnSpan.FindStringSubmatch(cell); m != nil {
				span, _ := strconv.Atoi(m[1]) // Two digits.
				row = append(row, make([]string, max(span-1, 0))...)
			}
		}
		if len(row) > maxColumns {
			c.lose(fmt.Sprintf("columns after the first %d", maxColumns))
			row = row[:maxColumns]
		}
		if strings.Join(row, "") != "" && c.spend(maxColumns) {
			rows, width = append(rows, row), max(width, len(row))
		}
	}
	var lines []string
	for i, row := range rows {
		if inner {
			lines = append(lines, strings.Join(row, " "))
			continue
		}
		lines = append(lines, "| "+strings.Join(append(row, make([]string, width-len(row))...), " | ")+" |")
		if i == 0 {
			lines = append(lines, strings.Repeat("|---", width)+"|")
		}
	}
	if inner {
		return strings.Join(lines, "<br>")
	}
	return block(strings.Join(lines, "\n"))
}

var numberedPart = regexp.MustCompile(`\\begin\{(?:wrap)?(figure|table)|\\(caption)\b|\\label\{([^}]*)\}`)

// numbering gives captions their numbers ahead of time, as text can refer to a later one.
type numbering struct {
	// captions are in order, such as "Figure 2".
	captions []string
	labels   map[string]string
	// figure is the caption of the figure that is being converted.
	figure string
}

var commentLine = regexp.MustCompile(`(?m)^\s*%.*`)

func number(source string) numbering {
	n := numbering{labels: map[string]string{}}
	kind, counts := "Figure", map[string]int{}
	for _, m := range numberedPart.FindAllStringSubmatch(commentLine.ReplaceAllString(source, ""), -1) {
		switch {
		case m[1] != "":
			kind = strings.ToUpper(m[1][:1]) + m[1][1:]
		case m[2] != "":
			counts[kind]++
			n.captions = append(n.captions, fmt.Sprintf("%s %d", kind, counts[kind]))
		case len(n.captions) > 0:
			n.labels[m[3]] = n.captions[len(n.captions)-1]
		}
	}
	return n
}

func (c *converter) caption(in *scanner) string {
	text := oneLine(c.convert(in.argument()))
	if len(c.captions) > 0 {
		text, c.captions = c.captions[0]+": "+text, c.captions[1:]
	}
	return block(text)
}

func (c *converter) reference(command, label string) string {
	target, ok := c.labels[label]
	if !ok {
		c.lose(fmt.Sprintf(`\%s{%.40s}`, command, label))
		return "?"
	}
	if command == "ref" {
		_, target, _ = strings.Cut(target, " ")
	}
	return target
}
