package grader

// A lent sandbox's programs write to their real streams, so that what their
// children print arrives in order and at once. Reports travel among that output
// in pieces: the byte 0x1E, a random mark, "^" for a first piece or else "-",
// "." for a last piece or else "+", a part of a JSON text, and a newline. An exit
// is reported on both streams, since each may still have output on its way.

import (
	"bytes"
	"encoding/json"
)

const (
	// MaxDisplay is the largest Display, in bytes of JSON.
	MaxDisplay = 4 << 20
	// maxPiece is more than a piece has.
	maxPiece = 8 << 10
)

// Display is a value that a cell showed, in each form that it has. It is whatever the program chose to say.
type Display struct {
	Text     string `json:"text,omitempty"`
	HTML     string `json:"html,omitempty"`
	Markdown string `json:"markdown,omitempty"`
	SVG      string `json:"svg,omitempty"`
	// PNG is in base64.
	PNG  string          `json:"png,omitempty"`
	JSON json.RawMessage `json:"json,omitempty"`
	// Frame is a data frame: its columns, index and data, and how many rows it has in all.
	Frame json.RawMessage `json:"dataframe,omitempty"`
	// IsResult marks the value of the cell's last line.
	IsResult bool `json:"is_result,omitempty"`
}

// Size is about the memory that d takes.
func (d Display) Size() int {
	return len(d.Text) + len(d.HTML) + len(d.Markdown) + len(d.SVG) + len(d.PNG) + len(d.JSON) + len(d.Frame)
}

// Report has a Display, or the Exit status of a cell or of a command that left programs running.
type Report struct {
	// Began is a cell's first report. An interrupt that comes before it is lost.
	Began   bool     `json:"began"`
	Display *Display `json:"display"`
	Exit    *int     `json:"exit"`
	// Raised names the class of the exception that ended a cell.
	Raised string `json:"raised"`
}

// ReportReader is a writer that parts one stream into its text and its reports.
type ReportReader struct {
	mark   []byte
	text   func([]byte)
	report func(Report)
	// held may be the start of a piece.
	held, message []byte
}

// NewReportReader returns a reader of the reports with a mark. text must not keep its bytes.
func NewReportReader(mark string, text func([]byte), report func(Report)) *ReportReader {
	return &ReportReader{mark: []byte("\x1e" + mark), text: text, report: report}
}

func (r *ReportReader) Write(p []byte) (int, error) {
	rest := p
	if len(r.held) > 0 {
		rest, r.held = append(r.held, p...), nil
	}
	for len(rest) > 0 {
		at := bytes.Index(rest, r.mark)
		if at < 0 {
			if at = bytes.LastIndexByte(rest, r.mark[0]); at < 0 || !bytes.HasPrefix(r.mark, rest[at:]) {
				at = len(rest)
			}
		}
		if at > 0 {
			r.text(rest[:at])
		}
		piece, after, whole := bytes.Cut(rest[at:], []byte("\n"))
		if !whole {
			if len(piece) <= maxPiece {
				r.held = bytes.Clone(piece)
			}
			break
		}
		r.hear(piece[len(r.mark):])
		rest = after
	}
	return len(p), nil
}

// Flush passes on text that was held back in case a report followed.
func (r *ReportReader) Flush() {
	if len(r.held) > 0 && len(r.held) < len(r.mark) {
		r.text(r.held)
	}
	r.held = nil
}

func (r *ReportReader) hear(piece []byte) {
	if len(piece) < 2 {
		return
	}
	if piece[0] == '^' {
		r.message = nil
	}
	if len(r.message) <= MaxDisplay {
		r.message = append(r.message, piece[2:]...)
	}
	if piece[1] != '.' {
		return
	}
	var report Report
	if len(r.message) > MaxDisplay {
		r.report(Report{Display: &Display{Text: "[an output of over " + size(MaxDisplay) + " is left out]"}})
	} else if json.Unmarshal(r.message, &report) == nil {
		r.report(report)
	}
	r.message = nil
}
