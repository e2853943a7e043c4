// Package notebook reads and writes Jupyter's .ipynb files, and lays a teacher's
// cells over a student's. It keeps no stored output, and it runs nothing.
package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	// MaxBytes is the largest file that is read, with its stored outputs.
	MaxBytes = 32 << 20
	// MaxCells is the most cells that a notebook may have.
	MaxCells = 1000

	maxDepth = 12
	version  = 4
	// minorWithIDs is the first minor version whose cells have ids.
	minorWithIDs = 5
)

// The types of cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// Is reports whether a file's name is a notebook's.
func Is(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// Notebook is an .ipynb file without its outputs.
type Notebook struct {
	Cells []Cell
	// Language is the kernel's, in lower case, or empty if the file does not say.
	Language string
	kernel   json.RawMessage
}

// Cell is one cell of a Notebook.
type Cell struct {
	Type, ID, Source string
	// Attachments are a Markdown cell's pictures: a JSON object of base64 by name and media type.
	Attachments json.RawMessage
	// Grading is read from metadata, which is written back as it came.
	Grading  Grading
	metadata json.RawMessage
}

// Grading is what nbgrader notes on a cell.
type Grading struct {
	ID       string      `json:"grade_id"`
	Grade    bool        `json:"grade"`
	Solution bool        `json:"solution"`
	Locked   bool        `json:"locked"`
	Task     bool        `json:"task"`
	Points   json.Number `json:"points"`
	// Checksum is in the copies that nbgrader makes for students.
	Checksum string `json:"checksum"`
}

// Key is the name by which a test refers to the cell. It may be empty.
func (c Cell) Key() string { return cmp.Or(c.Grading.ID, c.ID) }

// IsTest reports whether nbgrader would grade the cell by running it.
func (c Cell) IsTest() bool { return c.Type == Code && c.Grading.Grade && !c.Grading.Solution }

// IsLocked reports whether nbgrader would put back the teacher's text.
func (c Cell) IsLocked() bool {
	return !c.Grading.Solution && (c.Grading.Locked || c.Grading.Grade || c.Grading.Task)
}

// Find returns the place of the first cell with a key, or -1.
func (n *Notebook) Find(key string) int {
	return slices.IndexFunc(n.Cells, func(c Cell) bool { return key != "" && c.Key() == key })
}

// Parse reads a notebook. Its error follows the file's name, and is safe to show.
func Parse(text string) (*Notebook, error) {
	switch {
	case len(text) > MaxBytes:
		return nil, fmt.Errorf("is larger than the limit of %d MB for a notebook; clear its outputs", MaxBytes>>20)
	case strings.TrimSpace(text) == "":
		return nil, errors.New("is empty, and so no notebook")
	}
	var file struct {
		Cells    json.RawMessage `json:"cells"`
		Version  float64         `json:"nbformat"`
		Metadata struct {
			Kernel json.RawMessage       `json:"kernelspec"`
			Info   struct{ Name string } `json:"language_info"`
		} `json:"metadata"`
	}
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	// A value of the wrong type is left out, and is missed below if it matters.
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &file)); ok {
		line := 1 + bytes.Count(data[:max(broken.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("is not a notebook: its JSON breaks at line %d; save it again from Jupyter, as .ipynb", line)
	}
	if file.Version != 0 && file.Version != version {
		return nil, fmt.Errorf("is a notebook of format %g; open it in Jupyter and save it, which gives format %d", file.Version, version)
	}
	var kernel struct{ Language string }
	_ = json.Unmarshal(file.Metadata.Kernel, &kernel)
	n := &Notebook{Language: strings.ToLower(cmp.Or(kernel.Language, file.Metadata.Info.Name)), kernel: object(file.Metadata.Kernel)}

	// One at a time, since a small file can list millions.
	cells := json.NewDecoder(bytes.NewReader(file.Cells))
	if start, _ := cells.Token(); start != json.Delim('[') {
		return nil, errors.New(`is not a notebook: it has no list of "cells"`)
	}
	for cells.More() {
		if len(n.Cells) == MaxCells {
			return nil, fmt.Errorf("has more than the limit of %d cells", MaxCells)
		}
		c, err := readCell(cells)
		if err != nil {
			return nil, fmt.Errorf("is damaged: cell %d %w", len(n.Cells)+1, err)
		}
		n.Cells = append(n.Cells, c)
	}
	return n, nil
}

func readCell(cells *json.Decoder) (Cell, error) {
	var stored struct {
		Type                          string `json:"cell_type"`
		ID                            string
		Source, Metadata, Attachments json.RawMessage
	}
	_ = cells.Decode(&stored)
	c := Cell{Type: stored.Type, ID: stored.ID, metadata: object(stored.Metadata)}
	if !slices.Contains([]string{Code, Markdown, Raw}, c.Type) {
		return c, errors.New(`has no "cell_type" of code, markdown or raw`)
	}
	var lines []string
	if json.Unmarshal(stored.Source, &c.Source) != nil && json.Unmarshal(stored.Source, &lines) != nil {
		return c, errors.New(`has no text as its "source"`)
	}
	c.Source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(c.Source + strings.Join(lines, ""))
	if c.Type != Code {
		c.Attachments = object(stored.Attachments)
	}
	var metadata struct{ NBGrader json.RawMessage }
	if json.Unmarshal(c.metadata, &metadata) == nil && metadata.NBGrader != nil && json.Unmarshal(metadata.NBGrader, &c.Grading) != nil {
		return c, errors.New("has nbgrader metadata of the wrong types")
	}
	return c, nil
}

// object returns a JSON object without its white space, and nil for any other
// value, or for one so deep that indenting it would multiply its size.
func object(value json.RawMessage) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, value) != nil || !bytes.HasPrefix(value, []byte("{")) {
		return nil
	}
	for tokens, depth := json.NewDecoder(bytes.NewReader(value)), 0; ; {
		tokens.UseNumber()
		token, err := tokens.Token()
		if err != nil {
			break
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			if depth++; depth > maxDepth {
				return nil
			}
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
	}
	return bytes.ToValidUTF8(compact.Bytes(), []byte("\ufffd"))
}

// String writes the notebook as Jupyter does, with each line of a cell on a line of the file.
func (n *Notebook) String() string {
	minor, cells := minorWithIDs, make([]map[string]any, len(n.Cells))
	for i, c := range n.Cells {
		cell := map[string]any{"cell_type": c.Type, "metadata": struct{}{}, "source": slices.AppendSeq([]string{}, strings.Lines(c.Source))}
		if c.metadata != nil {
			cell["metadata"] = c.metadata
		}
		if c.Attachments != nil {
			cell["attachments"] = c.Attachments
		}
		if c.Type == Code {
			cell["execution_count"], cell["outputs"] = nil, []any{}
		}
		if cell["id"] = c.ID; c.ID == "" {
			delete(cell, "id")
			minor = minorWithIDs - 1
		}
		cells[i] = cell
	}
	metadata := map[string]any{}
	if n.kernel != nil {
		metadata["kernelspec"] = n.kernel
	}
	if n.Language != "" {
		metadata["language_info"] = map[string]string{"name": n.Language}
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	// All of it was JSON a moment ago.
	_ = encoder.Encode(map[string]any{"cells": cells, "metadata": metadata, "nbformat": version, "nbformat_minor": minor})
	return out.String()
}

// Strip returns a notebook's text without its stored outputs. Its error is Parse's.
func Strip(text string) (string, error) {
	n, err := Parse(text)
	if err != nil {
		return "", err
	}
	return n.String(), nil
}
