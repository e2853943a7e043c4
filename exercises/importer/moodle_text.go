package importer

import (
	"fmt"
	"html"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"

	"sparkler/exercises"
)

const (
	maxQuestionText = 256 << 10
	// maxTableParts counts rows and cells, since a table is filled out to a rectangle.
	maxTableParts = 2000
)

var (
	embeddedFile = regexp.MustCompile(`@@PLUGINFILE@@/([^"'?)\s>]+)(\?[^"')\s>]*)?`)
	pastedImage  = regexp.MustCompile(`data:image/(png|jpeg|gif|webp);base64,([A-Za-z0-9+/=]+)`)
	remoteImage  = regexp.MustCompile(`<img\s[^>]*?\bsrc=["']((https?:)?//[^"']+)`)
	activeTag    = regexp.MustCompile(`(?i)<(script|iframe|video|audio|object|embed|svg|math)\b`)
	// Code comes first, so that what it holds is not taken for a formula.
	codeOrFormula = regexp.MustCompile(`(?s)<pre\b.*?</pre>|<code\b.*?</code>|\\\((.+?)\\\)|\\\[(.+?)\\\]|\$\$(.+?)\$\$`)
	tablePart     = regexp.MustCompile(`(?i)<t[dhr]\b`)
	cellSpan      = regexp.MustCompile(`(?i)\b(col|row)span\s*=`)
	anyTag        = regexp.MustCompile(`<[^>]*>`)
)

// markdown converts one of Moodle's texts, and carries over its pictures.
func (d *draft) markdown(t richText) (string, error) {
	text := embeddedFile.ReplaceAllStringFunc(t.Text, func(found string) string { return d.embedded(embeddedFile.FindStringSubmatch(found)[1], t.Files) })
	text = pastedImage.ReplaceAllStringFunc(text, func(found string) string {
		m := pastedImage.FindStringSubmatch(found)
		name := "pasted." + m[1]
		return d.embedded(name, []moodleFile{{Name: name, Content: m[2]}})
	})
	if len(text) > maxQuestionText {
		return "", fmt.Errorf("its text is longer than %d KB", maxQuestionText>>10)
	}
	for _, m := range remoteImage.FindAllStringSubmatch(text, -1) {
		d.image(".", m[1])
	}
	switch t.Format {
	case "markdown":
		return text, nil
	case "plain_text":
		text = strings.ReplaceAll(html.EscapeString(text), "\n", "<br>")
	case "moodle_auto_format":
		text = strings.ReplaceAll(text, "\n", "<br>")
	}
	for _, m := range activeTag.FindAllStringSubmatch(text, -1) {
		d.omit("<"+strings.ToLower(m[1])+"> in the question's text", "a description holds text, pictures and TeX")
	}
	if len(tablePart.FindAllStringIndex(text, maxTableParts+1)) > maxTableParts {
		return "", fmt.Errorf("its text has more than %d rows and cells of tables", maxTableParts)
	}
	if cellSpan.MatchString(text) {
		text = cellSpan.ReplaceAllString(text, "span=")
		d.omit("merged cells in the question's text", "Markdown's tables have none")
	}
	// Formulas sit out the conversion, which would escape them.
	var kept []string
	text = codeOrFormula.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '<' {
			return found
		}
		m := codeOrFormula.FindStringSubmatch(found)
		tex := strings.Join(strings.Fields(html.UnescapeString(anyTag.ReplaceAllString(m[1]+m[2]+m[3], " "))), " ")
		formula := "$" + tex + "$"
		if m[1] == "" {
			formula = "\n\n$" + formula + "$\n\n"
		}
		mark := fmt.Sprintf("\ue000%d\ue001", len(kept))
		kept = append(kept, mark, formula)
		return mark
	})
	text, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
	)).ConvertString(keptInline.ReplaceAllString(text, "\ue002$1\ue003"))
	if err != nil {
		return "", fmt.Errorf("its text cannot be read: %w", err)
	}
	return strings.NewReplacer(append(kept, "\ue002", "<", "\ue003", ">")...).Replace(text), nil
}

// keptInline are the tags that Markdown has no form for, and that change the meaning.
var keptInline = regexp.MustCompile(`<(/?su[bp])(?:\s[^>]*)?>`)

// embedded returns the address of a file that came with a text.
func (d *draft) embedded(escaped string, files []moodleFile) string {
	name, err := url.PathUnescape(escaped)
	if err != nil {
		name = escaped
	}
	i := slices.IndexFunc(files, func(f moodleFile) bool { return f.Name == path.Base(name) })
	if i < 0 {
		d.omit(name, "the export lacks this file")
		return escaped
	}
	if d.bytes += len(files[i].Content); d.bytes > maxDraftBytes || len(d.e.Images) > maxOmissions {
		d.omit(name, "the text has too many pictures")
		return escaped
	}
	data, err := files[i].bytes()
	if err != nil || exercises.ImageType(name) == "" || len(data) > maxImageBytes {
		d.omit(name, "a description can only hold whole pictures of up to %d MB", maxImageBytes/mb)
		return escaped
	}
	return d.addImage(name, data)
}
