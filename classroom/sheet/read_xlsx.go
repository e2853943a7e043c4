package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// maxUnzipped bounds a workbook's parts together. They are all kept in memory, and none on disk.
	maxUnzipped = 48 << 20
	maxSheets   = 50
	// lastExcelRow bounds the walk over rows that are formatted but empty.
	lastExcelRow = 1 << 20
)

var errDamagedWorkbook = invalid("This file is damaged, or is a zip archive but no Excel workbook. %s", saveAs)

// readWorkbook reads the visible sheet with the most known headings, and the first among equals.
func readWorkbook(name string, data []byte) (best Table, err error) {
	if kind := strings.ToLower(path.Ext(name)); kind == ".ods" || kind == ".numbers" || kind == ".xlsb" {
		return Table{}, invalid("A %s file cannot be read. %s", kind, saveAs)
	}
	// The library indexes by numbers that it finds in the file.
	defer func() {
		if recover() != nil {
			best, err = Table{}, errDamagedWorkbook
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil && strings.Contains(err.Error(), "unzip size exceeds") {
		return Table{}, tooLarge("The workbook unpacks to more than %d MB. Copy the roster into a new one, or save it as CSV.", maxUnzipped>>20)
	} else if err != nil {
		return Table{}, errDamagedWorkbook
	}
	defer book.Close()
	sheets := book.GetSheetList()
	if len(sheets) == 0 {
		return Table{}, errDamagedWorkbook
	} else if len(sheets) > maxSheets {
		return Table{}, tooLarge("A workbook can have at most %d sheets. Copy the roster into a new one.", maxSheets)
	}
	chosen, most, used, cells := "", -1, 0, 0
	for _, sheet := range sheets {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		table, err := readSheet(book, sheet, &cells)
		if err != nil {
			return Table{}, err
		}
		if len(table.Rows) == 0 {
			continue
		}
		used++
		if _, known := findHeader(table.Rows); known > most {
			best, chosen, most = table, sheet, known
		}
	}
	if used > 1 {
		best.warnings = append(best.warnings, fmt.Sprintf(
			"The workbook has %d sheets, and only “%s” was read. To import another, copy its cells and paste them.", used, clip(tidy(chosen))))
	}
	return best, nil
}

// readSheet adds the cells that it reads to a count for the whole workbook.
func readSheet(book *excelize.File, sheet string, cells *int) (Table, error) {
	shown, err1 := book.Rows(sheet)
	stored, err2 := book.Rows(sheet)
	if errors.Join(err1, err2) != nil {
		return Table{}, errDamagedWorkbook
	}
	defer shown.Close()
	defer stored.Close()
	var rows [][]string
	hidden := 0
	for line := 1; line <= lastExcelRow && shown.Next() && stored.Next(); line++ {
		isHidden := shown.GetRowOpts().Hidden
		row, err1 := shown.Columns()
		raw, err2 := stored.Columns(excelize.Options{RawCellValue: true})
		if errors.Join(err1, err2) != nil {
			return Table{}, errDamagedWorkbook
		}
		*cells += len(row)
		if err := checkSize(0, 0, *cells); err != nil {
			return Table{}, err
		}
		if isEmpty(row) {
			continue
		}
		if err := checkSize(line, 0, 0); err != nil {
			return Table{}, err
		}
		for j := range min(len(row), len(raw)) {
			row[j] = exact(row[j], raw[j])
		}
		if isHidden {
			hidden++
		}
		rows = append(append(rows, make([][]string, line-1-len(rows))...), row)
	}
	table, err := newTable(rows)
	table.widths, table.workbook = nil, true
	table = table.unpacked()
	if hidden > 0 {
		table.warnings = append(table.warnings, fmt.Sprintf("Rows that are hidden or filtered out in the sheet were read too (%d). Delete them there to leave them out.", hidden))
	}
	return table, err
}

var shownNumber = regexp.MustCompile(`^-?[\d,.]+(E[+-]\d+)?$`)

// exact prefers a number's stored value to its rounded display. A format that pads an id with zeros, or shows a date, is kept.
func exact(shown, stored string) string {
	value, err := strconv.ParseFloat(stored, 64)
	if shown == stored || err != nil || !shownNumber.MatchString(shown) {
		return shown
	}
	plain := strconv.FormatFloat(value, 'f', -1, 64)
	if strings.TrimLeft(shown, "0") == plain {
		return shown
	}
	return plain
}
