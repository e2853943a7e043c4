package sheet

import (
	"encoding/csv"
	"io"
	"slices"
)

// WriteRows writes any table of text as a CSV file that a spreadsheet opens
// with its letters intact, and in which it runs no formula.
func WriteRows(w io.Writer, rows [][]string) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	for _, row := range rows {
		if err := out.Write(defused(slices.Clone(row))); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
