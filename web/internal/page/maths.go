package page

import (
	"bytes"
	"html"
	"regexp"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Formulas leave the server as code in these languages, which the page's script
// typesets. A block fenced as "math" is one too.
const (
	inlineMaths  = "math"
	displayMaths = "displaymath"
)

// maxFormula bounds the search for a formula's end, in bytes.
const maxFormula = 4000

func formulaHTML(language string, tex []byte) string {
	return `<code class="language-` + language + `">` + html.EscapeString(string(tex)) + `</code>`
}

func formula(language string, tex []byte) ast.Node {
	node := ast.NewString([]byte(formulaHTML(language, tex)))
	node.SetCode(true)
	return node
}

// dollars reads $x$ and $$x$$ within a line.
type dollars struct{}

func (dollars) Trigger() []byte { return []byte{'$'} }

func (dollars) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	line = line[:min(len(line), maxFormula)]
	if rest, double := bytes.CutPrefix(line, []byte("$$")); double {
		tex, _, closed := bytes.Cut(rest, []byte("$$"))
		if !closed || len(bytes.Trim(tex, "$ ")) == 0 || bytes.Contains(tex, []byte("`")) {
			return nil
		}
		block.Advance(len(tex) + len("$$$$"))
		return formula(displayMaths, tex)
	}
	match := inlineFormula.FindSubmatch(line)
	before := block.PrecendingCharacter()
	// As in US$5 and 5$. Scripts without spaces put letters right before a formula.
	attached := before == '$' || before < unicode.MaxASCII && (unicode.IsLetter(before) || unicode.IsDigit(before))
	if match == nil || attached || len(bytes.TrimSpace(match[1])) != len(match[1]) || amount.Match(match[1]) {
		return nil
	}
	block.Advance(len(match[1]) + len("$$"))
	return formula(inlineMaths, match[1])
}

var (
	// A dollar sign before a digit starts another amount, and so ends no formula.
	inlineFormula = regexp.MustCompile("^\\$((?:[^$`\\\\]|\\\\.)+)\\$(?:\\D|$)")
	amount        = regexp.MustCompile(`^\d[\d.,]*[kKM]?[ ,;]+\(?\pL{2,}`)
)

// dollarBlock reads a formula from a line that starts with $$ to the next $$.
// The lines between may look like lists or headings.
type dollarBlock struct{}

func (dollarBlock) Trigger() []byte { return []byte{'$'} }

func (dollarBlock) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	rest, double := bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte("$$"))
	ahead := reader.Source()[segment.Stop:]
	if !double || bytes.Contains(rest, []byte("$")) || !bytes.Contains(ahead[:min(len(ahead), maxFormula)], []byte("$$")) {
		return nil, parser.NoChildren
	}
	node := &formulaBlock{}
	node.Lines().Append(text.NewSegment(segment.Stop-len(rest), segment.Stop))
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

func (dollarBlock) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	tex, _, last := bytes.Cut(line, []byte("$$"))
	segment.Stop -= len(line) - len(tex)
	node.Lines().Append(segment)
	if last {
		reader.Advance(len(tex) + len("$$"))
		return parser.Close
	}
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (dollarBlock) Close(ast.Node, text.Reader, parser.Context) {}

func (dollarBlock) CanInterruptParagraph() bool { return true }

func (dollarBlock) CanAcceptIndentedLine() bool { return false }

func (dollarBlock) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(kindFormulaBlock, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
		if entering {
			_, err = w.WriteString("<p>" + formulaHTML(displayMaths, bytes.TrimSpace(node.Lines().Value(source))) + "</p>\n")
		}
		return ast.WalkContinue, err
	})
}

// formulaBlock's lines are TeX.
type formulaBlock struct{ ast.CodeBlock }

var kindFormulaBlock = ast.NewNodeKind("FormulaBlock")

func (*formulaBlock) Kind() ast.NodeKind { return kindFormulaBlock }
