package grader

import (
	"cmp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/notebook"
	"sparkler/vmm"
)

// Program is source code with all that it needs to run.
type Program struct {
	Language string           `json:"language"`
	Files    []exercises.File `json:"files"`
	// Main names the file where the program starts. Where it is not among
	// Files, the language's usual name or else the only source file does.
	Main string `json:"main,omitempty"`
	// Data is shown read-only at /data.
	Data []exercises.DataFile `json:"data,omitempty"`
	// Limits that are zero take the operator's defaults.
	Limits vmm.Limits `json:"limits,omitzero"`
	// Template is the exercise's, until it has been looked up. Root is then what it stands for.
	Template string `json:"template,omitempty"`
	Root     Root   `json:"root,omitzero"`
	// Pictures says that a page shows the output, so that a Python program may
	// put its plots, drawings and tables there as escape sequences.
	Pictures bool `json:"-"`
	// Author, if set, lets Run keep the compiled program for that one person. It is their name in Job.For.
	Author string `json:"-"`
}

// NewProgram returns files as a run of the exercise, with its data and limits.
func NewProgram(exercise *exercises.Exercise, files []exercises.File) Program {
	return Program{
		Language: exercise.Language,
		Files:    exercise.WithReadOnly(files),
		Main:     exercise.Main,
		Data:     exercise.Data,
		Template: exercise.Template,
		Limits: vmm.Limits{
			CPU:       exercise.RunTimeLimit,
			Memory:    int64(exercise.MemoryLimit) * vmm.MB,
			Disk:      int64(exercise.DiskLimit) * vmm.MB,
			Output:    int64(exercise.OutputLimit) << 10,
			Processes: exercise.ProcessLimit,
			Stack:     int64(exercise.StackLimit) * vmm.MB,
		},
	}
}

// mainFile picks the file where p starts, or returns "".
func (p Program) mainFile(l *language) string {
	var sources []string
	for _, f := range p.Files {
		if p.isNotebook(l) && notebook.Is(f.Name) || !p.isNotebook(l) && l.isSource(f.Name) {
			sources = append(sources, f.Name)
		}
	}
	for _, name := range []string{p.Main, exercises.MainFile(l.id)} {
		if slices.Contains(sources, name) {
			return name
		}
	}
	if len(sources) == 1 {
		return sources[0]
	}
	return ""
}

func (p Program) isNotebook(l *language) bool { return l == python && notebook.Is(p.Main) }

func (p Program) usualMain() string { return cmp.Or(p.Main, exercises.MainFile(p.Language)) }

// argument keeps a command from reading a file's name as an option.
func argument(name string) string {
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "@") {
		return "./" + name
	}
	return name
}
