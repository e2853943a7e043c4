package grader

import (
	"encoding/base64"
	"encoding/json"
	"image/png"
	"regexp"
	"strings"

	"sparkler/exercises/notebook"
)

// What a result keeps of one run of a notebook.
const (
	maxNotebookText     = 256 << 10
	maxNotebookPictures = 2 << 20
	maxOutputText       = 32 << 10
	maxPictureSide      = 2000
	// outputCost is what an output or a table's cell counts for beside its text.
	outputCost = 32
)

// Notebook is a submitted notebook as it ran with the visible tests in it, so
// all of it is for its author to see.
type Notebook struct {
	Name  string         `json:"name"`
	Cells []NotebookCell `json:"cells"`
}

// NotebookCell is one cell of a Notebook.
type NotebookCell struct {
	Type   string `json:"type"`
	Source string `json:"source"`
	// Attachments are as the notebook's file has them.
	Attachments json.RawMessage `json:"attachments,omitempty"`
	// Role is "test" or "locked" for a cell of the teacher's, and "answer" for one that asks for an answer.
	Role    string       `json:"role,omitempty"`
	Outputs []CellOutput `json:"outputs,omitempty"`
}

// CellOutput is something that a cell showed. It is whatever the program chose to say.
type CellOutput struct {
	// Kind is stdout, stderr, value, error, markdown, image or table.
	Kind string `json:"kind"`
	// Text describes an image, and is all of any other kind but a table.
	Text string `json:"text,omitempty"`
	// PNG is in base64.
	PNG string `json:"png,omitempty"`
	// Cells are a table's rows, headings first. Rows and Columns are its size before it was shortened.
	Cells   [][]string `json:"cells,omitempty"`
	Rows    int        `json:"rows,omitempty"`
	Columns int        `json:"columns,omitempty"`
}

func showNotebook(name string, cells []notebook.Merged, steps []*step) *Notebook {
	shown := &Notebook{Name: name, Cells: make([]NotebookCell, len(cells))}
	for i, c := range cells {
		shown.Cells[i] = NotebookCell{Type: c.Type, Source: visible(c.Source), Attachments: c.Attachments}
		switch {
		case c.Teachers:
			shown.Cells[i].Role = "locked"
		case c.Grading.Solution:
			shown.Cells[i].Role = "answer"
		}
	}
	for _, s := range steps {
		c := &shown.Cells[s.cell-1]
		switch {
		case s.test != "" && c.Role == "test":
			c.Source = endLine(c.Source) + visible(s.code)
		case s.test != "":
			c.Role, c.Source = "test", visible(s.code)
		}
		c.Outputs = append(c.Outputs, s.outputs...)
	}
	return shown
}

func (s *step) printed() string {
	var text strings.Builder
	for _, o := range s.outputs {
		if o.Kind == "stdout" || o.Kind == "stderr" {
			text.WriteString(o.Text)
		}
	}
	return text.String()
}

// outputRoom counts down the bytes that a run's outputs may still take.
type outputRoom struct{ text, pictures int }

var (
	colours = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	// redrawn matches what a progress bar has written over.
	redrawn = regexp.MustCompile(`(?m)^.*\r([^\r\n])`)
)

// add appends what may be kept of an output. The first that does not fit leaves a note.
func (r *outputRoom) add(outputs []CellOutput, o CellOutput) []CellOutput {
	text := redrawn.ReplaceAllString(colours.ReplaceAllString(o.Text, ""), "$1")
	kept := CellOutput{Kind: o.Kind, Text: excerpt(strings.TrimSuffix(text, "\r"), maxOutputText)}
	room, cost, what := &r.text, len(kept.Text), "texts"
	last := len(outputs) - 1
	joins := last >= 0 && outputs[last].Kind == o.Kind && (o.Kind == "stdout" || o.Kind == "stderr")
	switch o.Kind {
	case "stdout", "stderr", "value", "error", "markdown":
	case "image":
		size, err := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(o.PNG)))
		if err != nil || max(size.Width, size.Height) > maxPictureSide {
			return r.add(outputs, CellOutput{Kind: "value", Text: "[a picture that cannot be shown]"})
		}
		kept.PNG, room, cost, what = o.PNG, &r.pictures, cost+len(o.PNG), "pictures and tables"
	case "table":
		kept.Cells, kept.Rows, kept.Columns, room, what = o.Cells, o.Rows, o.Columns, &r.pictures, "pictures and tables"
		for _, row := range o.Cells {
			for i := range row {
				row[i] = visible(row[i])
				cost += len(row[i]) + len(`"",`)
			}
			cost += outputCost
		}
	default:
		return outputs
	}
	if *room < 0 {
		return outputs
	}
	if !joins {
		cost += outputCost
	}
	switch *room -= cost; {
	case *room < 0:
		return append(outputs, CellOutput{Kind: "value", Text: "[… the notebook's further " + what + " are left out …]"})
	case joins && len(outputs[last].Text) < maxOutputText:
		outputs[last].Text += kept.Text
		return outputs
	}
	return append(outputs, kept)
}
