package sheet

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

const saveAs = `In the spreadsheet program choose Save As, then "Excel Workbook (.xlsx)" or "CSV UTF-8", and upload that file.`

var markup = regexp.MustCompile(`(?i)^\s*(<(\?xml|!doctype|html|table|meta|head|body)[\s>]|\{\\rtf|MIME-Version:)`)

// Read finds the cells in a workbook, a text file or pasted text. The content
// decides which it is, since exports are often misnamed. The name only makes
// a refusal clearer, and is empty for pasted text.
func Read(name string, data []byte) (Table, error) {
	table, err := readAny(name, data)
	if err == nil && len(table.Rows) == 0 {
		return Table{}, invalid("The roster is empty. Choose a file that lists the students, or paste one name on each line.")
	}
	return table, err
}

func readAny(name string, data []byte) (Table, error) {
	switch {
	case len(data) > MaxBytes:
		return Table{}, tooLarge("A roster can be at most %d MB. Delete the columns and sheets that it does not need.", MaxBytes>>20)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(name, data)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) && strings.EqualFold(path.Ext(name), ".xlsx"):
		return Table{}, invalid("This workbook has a password, or is in Excel's old format. Remove any password. %s", saveAs)
	case bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return Table{}, invalid("This file is in Excel's old binary format (.xls). %s", saveAs)
	case bytes.HasPrefix(data, []byte("%PDF-")):
		return Table{}, invalid("This is a PDF file. Copy the names from it and paste them, or export the roster as CSV.")
	}
	text, warnings, err := decode(data)
	if err != nil {
		return Table{}, err
	}
	if markup.MatchString(text) {
		return Table{}, invalid("This file is a web page or a formatted document, whatever its name says. Open it in a spreadsheet program. %s", saveAs)
	}
	table, err := readText(text)
	table.warnings = append(warnings, table.warnings...)
	return table, err
}

// newTable cleans the cells, drops the empty rows and columns at the ends, and pads the rows to one length.
func newTable(rows [][]string) (Table, error) {
	var table Table
	width, height := 0, 0
	for i, row := range rows {
		table.widths = append(table.widths, len(row))
		for j, cell := range row {
			if row[j] = unwrap(repair(cell)); row[j] != "" {
				width, height = max(width, j+1), i+1
			}
		}
	}
	if err := checkSize(height, width, height*width); err != nil {
		return Table{}, err
	}
	for _, row := range rows[:height] {
		padded := make([]string, width)
		copy(padded, row)
		table.Rows = append(table.Rows, padded)
	}
	return table, nil
}

func checkSize(rows, columns, cells int) error {
	switch {
	case rows > MaxRows:
		return tooLarge("A roster can have at most %d rows. Split it into several files.", MaxRows)
	case columns > MaxColumns:
		return tooLarge("A roster can have at most %d columns. Delete the columns of grades: they are not imported.", MaxColumns)
	case cells > maxCells:
		return tooLarge("A roster can have at most %d cells. Delete the columns of grades: they are not imported.", maxCells)
	}
	return nil
}

func (t Table) width() int {
	if len(t.Rows) == 0 {
		return 0
	}
	return len(t.Rows[0])
}

// column lists the cells that hold anything in a column, below the row with that number.
func (t Table) column(j, below int) []string {
	var cells []string
	for _, row := range t.Rows[below:] {
		if row[j] != "" {
			cells = append(cells, row[j])
		}
	}
	return cells
}

func filled(row []string) (n int) {
	for _, cell := range row {
		if cell != "" {
			n++
		}
	}
	return n
}
