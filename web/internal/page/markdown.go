package page

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/a-h/templ"
	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

// converter passes an author's HTML through, for the sanitiser to judge.
var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough,
		),
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
})

// sanitiser allows no id or class, with which a description could stand in for
// a part of the page.
var sanitiser = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements(strings.Fields(`p br hr blockquote pre code kbd samp var em strong b i u del sub sup
		h2 h3 h4 h5 h6 ul ol li dl dt dd table thead tbody tr th td details summary`)...)
	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("src", "alt").OnElements("img")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("align").Matching(regexp.MustCompile(`^(left|center|right)$`)).OnElements("th", "td")
	p.AllowStandardURLs()
	p.AllowDataURIImages()
	p.AddTargetBlankToFullyQualifiedLinks(true)
	return p
})

// Markdown renders a description for a page whose own heading is title.
func Markdown(source, title string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		data := []byte(source)
		document := converter().Parser().Parse(text.NewReader(data))
		if first, ok := document.FirstChild().(*ast.Heading); ok && strings.EqualFold(string(first.Lines().Value(data)), title) {
			document.RemoveChild(document, first)
		}
		for node := document.FirstChild(); node != nil; node = node.NextSibling() {
			if heading, ok := node.(*ast.Heading); ok {
				heading.Level = max(heading.Level, 2)
			}
		}
		var unsafe bytes.Buffer
		if err := converter().Renderer().Render(&unsafe, data, document); err != nil {
			return err
		}
		return sanitiser().SanitizeReaderToWriter(&unsafe, w)
	})
}
