package people

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/roster"
	"sparkler/classroom/sheet"
	"sparkler/web/internal/page"
)

// preview is a list on its way in. Its form carries the list itself, so that the server keeps nothing until it is imported.
type preview struct {
	// file is the upload's name and data its bytes in base64. Both are empty for pasted text.
	file, data string
	table      sheet.Table
	mapping    sheet.Mapping
	list       roster.Import
	// plan is nil when the list cannot be read with the mapping.
	plan *roster.Plan
}

func showImport(c echo.Context, v visit) error { return v.render(c, importPage(v)) }

// importList shows a preview, until the form carries the proof of one.
func (s site) importList(c echo.Context, v visit) error {
	p, err := readList(c, v)
	if err != nil {
		return refuse(c, v, err, showImport)
	}
	ctx := c.Request().Context()
	show := func(c echo.Context, v visit) error { return v.render(c, previewPage(v, p)) }
	if p.list.Reading, err = sheet.Roster(p.table, p.mapping); err != nil {
		return refuse(c, v, err, show)
	}
	plan := func(c echo.Context, v visit) error {
		plan, err := s.Roster.PreviewImport(ctx, v.Person, v.Course.ID, p.list)
		if err != nil {
			return refuse(c, v, err, show)
		}
		p.plan = &plan
		return show(c, v)
	}
	if !v.form.Has("proof") {
		return plan(c, v)
	}
	done, cards, err := s.Roster.Import(ctx, v.Person, v.Course.ID, p.list, v.form.Get("proof"))
	if err != nil {
		return refuse(c, v, err, plan)
	}
	message := "Imported: " + summary(done) + "."
	if len(cards) == 0 {
		return page.Done(c, v.Link("/people"), message)
	}
	return v.render(c, cardsPage(v, cards, message))
}

func readList(c echo.Context, v visit) (preview, error) {
	name, data, err := readSource(c, v)
	if err != nil {
		return preview{}, err
	}
	p := preview{file: name, list: roster.Import{
		Section: v.form.Get("section"), IDsOnly: v.form.Has("ids_only"),
		WithInactive: v.form.Has("inactive"), RemoveMissing: v.form.Has("remove"),
	}}
	if name != "" {
		p.data = base64.RawURLEncoding.EncodeToString(data)
	}
	if p.table, err = sheet.Read(name, data); err != nil {
		return preview{}, err
	}
	p.mapping = sheet.Detect(p.table)
	// Pasted text may have been edited to another width, which voids the choices.
	if columns := v.form["column"]; len(columns) > 0 && len(columns) == len(p.mapping.Columns) {
		header, err := number(v.form.Get("header"))
		if err != nil {
			return preview{}, err
		}
		p.mapping.Header = int(header)
		for i, field := range columns {
			p.mapping.Columns[i] = sheet.Field(field)
		}
	}
	return p, nil
}

// readSource returns an upload, or the one that a preview carried, or pasted text with no name.
func readSource(c echo.Context, v visit) (name string, data []byte, err error) {
	if name = v.form.Get("filename"); name != "" {
		if data, err = base64.RawURLEncoding.DecodeString(v.form.Get("data")); err != nil {
			return "", nil, classroom.Errorf(classroom.Invalid, "The file did not arrive whole. Choose it again.")
		}
		return name, data, nil
	}
	text := v.form.Get("text")
	pasted := strings.TrimSpace(text) != ""
	file, header, err := c.Request().FormFile("file")
	if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
		if !pasted {
			return "", nil, classroom.Errorf(classroom.Invalid, "Paste some names or choose a file.")
		}
		return "", []byte(text), nil
	}
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	if pasted {
		return "", nil, classroom.Errorf(classroom.Invalid, "Give either pasted text or a file, not both.")
	}
	data, err = io.ReadAll(file)
	return header.Filename, data, err
}

func summary(p roster.Plan) string {
	text := fmt.Sprintf("%d new, %d changed, %d unchanged", len(p.New), len(p.Changed), len(p.Unchanged))
	if p.Removes {
		text += fmt.Sprintf(", %d removed", len(p.Missing))
	}
	return text
}

// heading names a column for choosing what it holds.
func (p preview) heading(column int) string {
	if h := p.mapping.Header; h >= 1 && h <= len(p.table.Rows) && p.table.Rows[h-1][column] != "" {
		return fmt.Sprintf("%.80s", p.table.Rows[h-1][column])
	}
	return fmt.Sprintf("Column %d", column+1)
}

// sample shows the first few things in a column.
func (p preview) sample(column int) string {
	const most = 3
	var cells []string
	for i, row := range p.table.Rows {
		if cell := strings.TrimSpace(row[column]); i >= p.mapping.Header && cell != "" {
			if cells = append(cells, fmt.Sprintf("%.40s", cell)); len(cells) == most {
				break
			}
		}
	}
	return strings.Join(cells, " · ")
}
