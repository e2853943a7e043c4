package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/exercises/notebook"
	"sparkler/grader"
	"sparkler/vmm"
)

// maxNotebookOutput bounds the outputs of one run of a notebook.
const maxNotebookOutput = 16 * vmm.MB

// The tags by which papermill knows a notebook's defaults, and what replaces them.
const (
	parametersTag = "parameters"
	injectedTag   = "injected-parameters"
)

// Notebook is a notebook to run from the top, in a kernel of its own.
type Notebook struct {
	// Text is its .ipynb file.
	Text string
	// Parameters become variables, in a new cell after the one tagged "parameters" or else at the top.
	Parameters map[string]json.RawMessage
	// KeepGoing runs the cells after one that raises.
	KeepGoing bool
	Dir       string
	Env       map[string]string
	// Timeout is for all the cells together.
	Timeout time.Duration
}

// NotebookResult is a notebook that has run.
type NotebookResult struct {
	// File is an .ipynb file with the outputs in it.
	File json.RawMessage
	// Status and Message are those of FailedCell, the first that did not complete. That counts from 1.
	Status     Status
	Message    string
	FailedCell int
	Truncated  bool
	Duration   time.Duration
}

// RunNotebook runs a notebook. How its cells fared is in the result.
func (s *Sandbox) RunNotebook(ctx context.Context, n Notebook) (NotebookResult, error) {
	parsed, err := n.withParameters()
	if err != nil {
		return NotebookResult{}, err
	}
	var file map[string]any
	decoder := json.NewDecoder(strings.NewReader(parsed.String()))
	decoder.UseNumber()
	if err := decoder.Decode(&file); err != nil {
		return NotebookResult{}, err
	}
	cells, _ := file["cells"].([]any)
	own := newKernel()
	defer func() {
		if p := own.alive(); p != nil {
			p.abandon()
		}
	}()
	run := notebookRun{NotebookResult: NotebookResult{Status: Completed}, room: maxNotebookOutput}
	timeout := cmp.Or(n.Timeout, DefaultJobTimeout)
	for i, cell := range parsed.Cells {
		if cell.Type != notebook.Code {
			continue
		}
		e, err := s.Start(Job{Code: cell.Source, Dir: n.Dir, Env: n.Env, Timeout: timeout, Name: fmt.Sprint("cell ", i+1), Followed: true, kernel: own})
		if err != nil {
			return NotebookResult{}, err
		}
		written, _ := cells[i].(map[string]any)
		result, err := run.record(ctx, e, written)
		if err != nil {
			e.Kill()
			return NotebookResult{}, err
		}
		run.Duration += result.Duration
		if result.Status != Completed && run.FailedCell == 0 {
			run.Status, run.FailedCell, run.Message = result.Status, i+1, cmp.Or(result.Message, lastLine(result.Stderr))
		}
		// Only an exception leaves the kernel fit to go on.
		if result.Status != Completed && (!n.KeepGoing || result.Message != "") {
			break
		}
		timeout = max(timeout-result.Duration, time.Millisecond)
	}
	run.File, err = json.Marshal(file)
	return run.NotebookResult, err
}

var pythonName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

func (n Notebook) withParameters() (*notebook.Notebook, error) {
	parsed, err := notebook.Parse(n.Text)
	if err != nil {
		return nil, classroom.Errorf(classroom.Invalid, "The file %v.", err)
	}
	if language := cmp.Or(parsed.Language, "python"); !strings.HasPrefix(language, "python") {
		return nil, classroom.Errorf(classroom.Invalid, "The notebook is in %.40q, and only Python is run.", language)
	}
	if len(n.Parameters) == 0 {
		return parsed, nil
	}
	source := "# Parameters"
	for _, name := range slices.Sorted(maps.Keys(n.Parameters)) {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(n.Parameters[name]))
		if decoder.UseNumber(); !pythonName.MatchString(name) || decoder.Decode(&value) != nil {
			return nil, classroom.Errorf(classroom.Invalid, "The parameter %.60q needs the name of a Python variable, and a value in JSON.", name)
		}
		source += "\n" + name + " = " + pythonLiteral(value)
	}
	parsed.Cells = slices.DeleteFunc(parsed.Cells, func(c notebook.Cell) bool { return c.HasTag(injectedTag) })
	defaults := slices.IndexFunc(parsed.Cells, func(c notebook.Cell) bool { return c.HasTag(parametersTag) })
	injected := notebook.TaggedCode(injectedTag, source)
	if len(parsed.Cells) > 0 && parsed.Cells[0].ID == "" {
		injected.ID = "" // the older format forbids one
	}
	parsed.Cells = slices.Insert(parsed.Cells, defaults+1, injected)
	return parsed, nil
}

func pythonLiteral(value any) string {
	var parts []string
	switch v := value.(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[v]
	case string:
		return fmt.Sprintf("%q", v) // Go's escapes are all Python's
	case []any:
		for _, item := range v {
			parts = append(parts, pythonLiteral(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, pythonLiteral(key)+": "+pythonLiteral(v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}

type notebookRun struct {
	NotebookResult
	room, count int
}

// record follows a cell's execution, and writes its outputs into the cell as Jupyter would.
func (r *notebookRun) record(ctx context.Context, e *Execution, cell map[string]any) (Result, error) {
	reader, err := e.Follow(0)
	if err != nil {
		return Result{}, err
	}
	defer reader.Close()
	r.count++
	outputs := []map[string]any{}
	for {
		event, err := reader.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Result{}, err
		}
		last := len(outputs) - 1
		switch r.room -= event.cost(); {
		case r.room < 0 || event.Kind == Gap:
			r.Truncated = true
		case event.Display != nil:
			outputs = append(outputs, r.bundle(*event.Display))
		case last >= 0 && outputs[last]["name"] == event.Kind:
			lines, _ := outputs[last]["text"].([]string)
			outputs[last]["text"] = append(lines, event.Text)
		default:
			outputs = append(outputs, map[string]any{"output_type": "stream", "name": event.Kind, "text": []string{event.Text}})
		}
	}
	result, err := e.Wait(ctx)
	if result.Status != Completed {
		name := cmp.Or(result.Raised, string(result.Status))
		value := cmp.Or(result.Message, strings.TrimPrefix(lastLine(result.Stderr), name+": "))
		// The traceback is in the cell's standard error already.
		outputs = append(outputs, map[string]any{"output_type": "error", "ename": name, "evalue": value, "traceback": []string{}})
	}
	cell["execution_count"], cell["outputs"] = r.count, outputs
	return result, err
}

func (r *notebookRun) bundle(d grader.Display) map[string]any {
	data := map[string]any{}
	for kind, form := range map[string]string{"text/plain": d.Text, "text/html": d.HTML, "text/markdown": d.Markdown, "image/svg+xml": d.SVG, "image/png": d.PNG} {
		if form != "" {
			data[kind] = form
		}
	}
	if d.JSON != nil {
		data["application/json"] = d.JSON
	}
	output := map[string]any{"output_type": "display_data", "data": data, "metadata": struct{}{}}
	if d.IsResult {
		output["output_type"], output["execution_count"] = "execute_result", r.count
	}
	return output
}

func lastLine(text string) string {
	text = strings.TrimRight(text, "\n")
	return fmt.Sprintf("%.1000s", text[strings.LastIndexByte(text, '\n')+1:])
}
