package listing

import (
	"fmt"
	"slices"

	"sparkler/classroom/comment"
	"sparkler/exercises"
	"sparkler/exercises/notebook"
)

// row is a line of a file that is listed.
type row struct {
	number int
	text   string
	// heading is on the first row of a notebook's cell, and prose on those of its text cells.
	heading string
	prose   bool
}

// rowsOf lists a notebook by what its cells hold, unless that would leave out a comment.
func rowsOf(file exercises.File, comments map[int][]comment.Comment) (rows []row, rest string) {
	var cells []notebook.Line
	if notebook.Is(file.Name) {
		cells = notebook.Lines(file.Content)
	}
	for number := range comments {
		if !slices.ContainsFunc(cells, func(line notebook.Line) bool { return line.Number == number }) {
			cells = nil
		}
	}
	for i, line := range cells {
		rows = append(rows, row{number: line.Number, text: line.Text, prose: line.Type != notebook.Code})
		if i == 0 || cells[i-1].Cell != line.Cell {
			rows[i].heading = fmt.Sprintf("Cell %d", line.Cell)
		}
	}
	if len(rows) > 0 && len(rows) <= maxCellRows {
		return rows, ""
	}
	lines, rest := comment.Lines(file.Content)
	rows = make([]row, len(lines))
	for i, text := range lines {
		rows[i] = row{number: i + 1, text: text}
	}
	return rows, rest
}

// maxCellRows keeps a notebook's page no longer than another file's.
const maxCellRows = 5000
