package page

import (
	"bytes"
	"context"
	"io"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/a-h/templ"
	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// mathsPriority puts formulas after code and before paragraphs.
const mathsPriority = 750

// converter passes an author's HTML through, for the sanitiser to judge.
var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough,
		),
		goldmark.WithParserOptions(
			parser.WithInlineParsers(util.Prioritized(dollars{}, mathsPriority)),
			parser.WithBlockParsers(util.Prioritized(dollarBlock{}, mathsPriority)),
		),
		goldmark.WithRendererOptions(html.WithUnsafe(), renderer.WithNodeRenderers(util.Prioritized(dollarBlock{}, mathsPriority))),
	)
})

var (
	alignment    = regexp.MustCompile(`^(left|center|right)$`)
	codeLanguage = regexp.MustCompile(`^language-[\w+#]+$`)
	tagStart     = regexp.MustCompile(`</?[A-Za-z][^\s/<>]*`)

	keptTags = strings.Fields(`p br hr blockquote pre code kbd samp var em strong b i u del sub sup
		h2 h3 h4 h5 h6 ul ol li dl dt dd table thead tbody tr th td details summary`)
	// meantAsHTML adds those that the sanitiser keeps only with an attribute, and those that it drops from pasted pages.
	meantAsHTML = slices.Concat(keptTags, strings.Fields(`a img h1 div span section center font small big s tt mark
		figure figcaption caption colgroup col tfoot script style iframe form`))
)

// escapeNonTags turns what only looks like HTML, such as List<String>, into text, which the sanitiser would drop.
func escapeNonTags(markup string) string {
	return tagStart.ReplaceAllStringFunc(markup, func(tag string) string {
		if slices.Contains(meantAsHTML, strings.ToLower(strings.TrimLeft(tag, "</"))) {
			return tag
		}
		return "&lt;" + tag[1:]
	})
}

// sanitiser allows no id, and no class but a language's, so that a description
// cannot stand in for a part of the page.
func sanitiser(image func(name string) string) *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements(keptTags...)
	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("src", "alt").OnElements("img")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("align").Matching(alignment).OnElements("th", "td")
	p.AllowAttrs("class").Matching(codeLanguage).OnElements("code")
	p.AllowAttrs("width").Matching(bluemonday.Integer).OnElements("img")
	p.AllowStandardURLs()
	p.AllowDataURIImages()
	p.AddTargetBlankToFullyQualifiedLinks(true)
	p.RewriteSrc(func(src *url.URL) {
		if name, own := strings.CutPrefix(path.Clean(src.Path), "images/"); own && image != nil {
			if address, err := url.Parse(image(name)); err == nil {
				*src = *address
			}
		}
	})
	return p
}

// Markdown renders a description for a page whose own heading is title.
func Markdown(source, title string) templ.Component { return Illustrated(source, title, nil) }

// ImagesOf gives the addresses of an exercise's pictures. Its query, as names and values, may say of which version.
func ImagesOf(courseID int64, slug string, query ...string) func(name string) string {
	return func(name string) string {
		return In(courseID, "/library/"+slug+"/image", append([]string{"name", name}, query...)...)
	}
}

// Illustrated is Markdown for an exercise, where image gives the address of a picture in images/.
func Illustrated(source, title string, image func(name string) string) templ.Component {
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
		return sanitiser(image).SanitizeReaderToWriter(strings.NewReader(escapeNonTags(unsafe.String())), w)
	})
}
