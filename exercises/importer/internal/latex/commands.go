package latex

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

var (
	symbols = map[string]string{
		"%": "%", "&": "&", "_": "_", "#": "#", "$": "$", "{": "{", "}": "}", " ": " ", "\n": " ", ",": "\u202f", ";": " ", ":": " ", "quad": " ", "qquad": " ", "hfill": " ",
		"dots": "…", "ldots": "…", "textellipsis": "…", "textbackslash": `\`, "textasciicircum": "^", "textasciitilde": "~", "textunderscore": "_", "textbar": "|",
		"textless": "<", "textgreater": ">", "textdollar": "$", "texttrademark": "™", "textregistered": "®", "copyright": "©", "textcopyright": "©", "textdegree": "°",
		"textendash": "–", "textemdash": "—", "textquotesingle": "'", "textquotedbl": `"`, "textquoteleft": "‘", "textquoteright": "’", "lq": "‘", "rq": "’",
		"textquotedblleft": "“", "textquotedblright": "”", "textbullet": "•", "textvisiblespace": "␣", "S": "§", "P": "¶", "dag": "†", "pounds": "£", "euro": "€", "texteuro": "€",
		"aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "o": "ø", "O": "Ø", "ss": "ß", "l": "ł", "L": "Ł", "i": "i", "j": "j", "dh": "ð", "DH": "Ð", "th": "þ", "TH": "Þ",
		"LaTeX": "LaTeX", "TeX": "TeX", "slash": "/", "xspace": " ",
	}
	accents = map[string]string{
		"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307", `"`: "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "c": "\u0327", "k": "\u0328",
	}
	// styles take an argument, and switches last to the end of their group.
	styles   = map[string]string{"textbf": "**", "emph": "*", "textit": "*", "textsl": "*", "underline": "*", "texttt": "`", "sout": "~~"}
	switches = map[string]string{"bf": "**", "bfseries": "**", "em": "*", "it": "*", "itshape": "*", "sl": "*", "tt": "`", "ttfamily": "`"}
	headings = map[string]string{"section": "## ", "subsection": "### ", "subsubsection": "#### ", "paragraph": "#### "}

	// layout holds the commands that only place text, by how many arguments they use up.
	// A further argument, as in \textcolor{red}{text}, is then read as a group.
	layout = counted(
		`- / ! @ noindent indent centering raggedright raggedleft hline toprule midrule bottomrule smallskip medskip bigskip vfill newpage clearpage pagebreak nopagebreak
		tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge normalfont rm rmfamily sf sffamily sc scshape upshape protect relax strut sloppy allowbreak
		nextsample remainingsamples endminipage begingroup endgroup textrm textsf textsc textnormal textup text mbox fbox shortstack makebox framebox centerline makecell subfloat`,
		`vspace hspace label phantom hphantom vphantom color textcolor colorbox cline cmidrule minipage usepackage usetikzlibrary graphicspath scalebox raisebox rotatebox parbox
		lstset rowcolor cellcolor captionsetup pagestyle thispagestyle documentclass`,
		`setlength addtolength setcounter resizebox multirow multicolumn rule`,
		`definecolor`,
	)
)

func counted(lists ...string) map[string]int {
	counts := map[string]int{}
	for n, list := range lists {
		for name := range strings.FieldsSeq(list) {
			counts[name] = n
		}
	}
	return counts
}

func (c *converter) command(name string, in *scanner) string {
	if m, ok := c.macros[name]; ok {
		return c.convert(c.expand(m, in))
	}
	if name != "" && isLetter(name[0]) && name != "verb" {
		in.take("*")
		in.rest = strings.TrimLeft(in.rest, " \t")
	}
	if count, ok := layout[name]; ok {
		if count > 0 || strings.HasSuffix(name, "box") || name == "subfloat" || name == "shortstack" {
			in.option()
		}
		for range count {
			in.argument()
		}
		return ""
	}
	switch {
	case symbols[name] != "":
		return c.literal(symbols[name])
	case accents[name] != "":
		if letter := c.convert(in.argument()); letter != "" {
			return letter + accents[name]
		}
		return c.literal(name)
	case styles[name] != "":
		return c.styled(styles[name], in.argument())
	case switches[name] != "":
		return c.styled(switches[name], in.skip(len(in.rest)))
	case headings[name] != "":
		in.option()
		return block(headings[name] + oneLine(c.convert(in.argument())))
	}
	return c.special(name, in)
}

func (c *converter) special(name string, in *scanner) string {
	switch name {
	case `\`, "newline", "linebreak":
		in.option()
		if ahead := *in; c.plain || ahead.space() > 1 || ahead.rest == "" {
			return " "
		}
		return "<br>"
	case "par":
		return "\n\n"
	case "(":
		return c.formula(in.until(`\)`))
	case "[":
		return c.display(in.until(`\]`))
	case "ensuremath":
		return c.formula(in.argument())
	case "begin":
		return c.environment(in.argument(), in)
	case "newcommand", "renewcommand", "providecommand", "def":
		c.define(name, in)
	case "problemname", "title":
		c.Title = c.plainly(in.argument())
	case "constant":
		return c.literal(c.constant(in.argument()))
	case "verb", "lstinline":
		in.option()
		return c.code(in.verbatim(strings.Replace(in.skip(1), "{", "}", 1)))
	case "url":
		address := in.address()
		return fmt.Sprintf("[%s](%s)", c.literal(address), address)
	case "href":
		address := in.address()
		return fmt.Sprintf("[%s](%s)", oneLine(c.convert(in.argument())), address)
	case "textsuperscript", "textsubscript":
		return fmt.Sprintf("<%s>%s</%[1]s>", name[4:7], c.convert(in.argument()))
	case "footnote":
		text := oneLine(c.convert(in.argument()))
		mark := "<sup>" + strconv.Itoa(len(c.footnotes)+1) + "</sup>"
		c.footnotes = append(c.footnotes, mark+" "+text)
		return mark
	case "includegraphics":
		in.option()
		return c.picture(in.argument(), "")
	case "illustration":
		in.argument()
		file, credit := in.argument(), in.argument()
		return block(c.picture(file, "300") + block(c.convert(credit)))
	case "caption":
		in.option()
		return c.caption(in)
	case "ref", "eqref", "autoref", "cref", "Cref":
		return c.reference(name, in.argument())
	case "input", "include", "verbatiminput", "lstinputlisting":
		in.option()
		return c.input(name, in.argument())
	default:
		c.lose(fmt.Sprintf(`\%.40s`, name))
	}
	return ""
}

func (c *converter) constant(name string) string {
	value, ok := c.Constants[name]
	if !ok {
		c.lose(fmt.Sprintf(`\constant{%.40s}`, name))
	}
	if !ok || !c.spend(len(value)) {
		return name
	}
	return value
}

func (c *converter) picture(name, width string) string {
	if !c.spend(maxWork / 1000) {
		return ""
	}
	address := c.Image(strings.NewReplacer("{", "", "}", "", `"`, "").Replace(strings.TrimSpace(name)))
	switch {
	case address == "":
		return ""
	case width != "":
		return fmt.Sprintf(`<img src="%s" alt="" width="%s">`, address, width)
	}
	return fmt.Sprintf("![%s](%s)", cmp.Or(c.literal(c.figure), "Figure"), address)
}

func (c *converter) input(command, name string) string {
	if !c.spend(maxWork / 1000) {
		return ""
	}
	text, err := c.Text(strings.TrimSpace(name))
	switch {
	case err != nil:
		c.lose(fmt.Sprintf(`\%s{%.80s}`, command, name))
		return ""
	case command == "input" || command == "include":
		return c.convert(text)
	case !c.spend(len(text)):
		return ""
	}
	return listing(text)
}
