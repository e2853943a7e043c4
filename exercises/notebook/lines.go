package notebook

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Line is a line of a cell, at its place in the notebook's file.
type Line struct {
	// Number counts the file's lines from 1.
	Number int
	Text   string
	// Cell counts from 1, and Type is that cell's.
	Cell int
	Type string
}

// Lines returns what the cells of a notebook hold. It returns nil unless each of
// their lines has a line of the file to itself, as when Jupyter has written it.
func Lines(text string) (lines []Line) {
	n, err := Parse(text)
	if err != nil {
		return nil
	}
	file, at := strings.Split(text, "\n"), 0
	for i, c := range n.Cells {
		if c.Source == "" {
			continue
		}
		for at < len(file) && strings.TrimSpace(file[at]) != `"source": [` {
			at++
		}
		for want := range strings.Lines(c.Source) {
			var got string
			if at++; at >= len(file) || json.Unmarshal([]byte(strings.TrimRight(file[at], ",\r")), &got) != nil || got != want {
				return nil
			}
			lines = append(lines, Line{Number: at + 1, Text: strings.TrimSuffix(want, "\n"), Cell: i + 1, Type: c.Type})
		}
	}
	return lines
}

// Script returns a notebook's code, with each line where the file has it if Lines can tell.
func Script(text string) string {
	var script strings.Builder
	at, lines := 1, Lines(text)
	for _, line := range lines {
		if line.Type == Code {
			script.WriteString(strings.Repeat("\n", line.Number-at) + line.Text)
			at = line.Number
		}
	}
	if n, err := Parse(text); lines == nil && err == nil {
		for _, c := range n.Cells {
			if c.Type == Code {
				script.WriteString(c.Source + "\n")
			}
		}
	}
	return script.String()
}

// Readable returns a file's text for people: a notebook's is its cells, each under a comment that numbers it.
func Readable(name, text string) string {
	if !Is(name) {
		return text
	}
	n, err := Parse(text)
	if err != nil {
		return text
	}
	cells := make([]string, len(n.Cells))
	for i, c := range n.Cells {
		cells[i] = fmt.Sprintf("# Cell %d (%s)\n%s\n", i+1, c.Type, c.Source)
	}
	return strings.Join(cells, "\n")
}
