package sheet

import (
	"errors"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// textFormat is the built-in number format "@", under which a cell stays text even when it is edited.
const textFormat = 49

func writeXLSX(w io.Writer, g Grades) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	const name = "Grades"
	if err := book.SetSheetName(book.GetSheetName(0), name); err != nil {
		return err
	}
	text, err := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return err
	}
	bold, err := book.NewStyle(&excelize.Style{
		NumFmt: textFormat, Font: &excelize.Font{Bold: true}, Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"},
	})
	if err != nil {
		return err
	}
	out, err := book.NewStreamWriter(name)
	if err != nil {
		return err
	}
	header := plainHeader(g.Items)
	if err := errors.Join(
		out.SetColWidth(1, len(header), 20),
		out.SetPanes(&excelize.Panes{Freeze: true, XSplit: 1, YSplit: 1, TopLeftCell: "B2", ActivePane: "bottomRight"}),
		out.SetRow("A1", styled(header, bold)),
	); err != nil {
		return err
	}
	line := 1
	for row, err := range g.checked {
		if err != nil {
			return err
		}
		cells := styled(plainIdentity(row.Student), text)
		for _, cell := range row.Cells {
			if cell == nil {
				cells = append(cells, nil)
			} else {
				cells = append(cells, rounded(*cell))
			}
		}
		line++
		if err := out.SetRow("A"+strconv.Itoa(line), cells); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

func styled(texts []string, style int) []any {
	cells := make([]any, len(texts))
	for i, text := range texts {
		cells[i] = excelize.Cell{StyleID: style, Value: tidy(text)}
	}
	return cells
}
