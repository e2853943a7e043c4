package judge0

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm"
)

const (
	maxUnpacked = 10 * vmm.MB
	maxFiles    = 1000
	maxName     = 255
)

// staged words the request for the grader.
func (r *request) staged() (s grader.Staged, err error) {
	kb := func(name string) int64 { return int64(r.limits[name]) << 10 }
	// Judge0 writes the streams to files, so that they too are held to max_file_size.
	s.MaxFile, s.MergeStreams = max(kb("max_file_size"), 1<<10), r.switches[mergeStreams]
	s.Program.Limits = vmm.Limits{
		CPU: max(r.seconds("cpu_time_limit")+r.seconds("cpu_extra_time"), time.Millisecond), Wall: r.seconds("wall_time_limit"),
		Memory: kb("memory_limit"), Stack: kb("stack_limit"), Output: s.MaxFile,
		Processes: int(r.limits["max_processes_and_or_threads"]), RefuseForks: true,
	}
	s.CompilerOptions, _ = splitWords(r.options) // parse has tried both.
	s.Args, _ = splitWords(r.arguments)
	if s.Beside, err = r.unpack(); err != nil {
		return s, grader.InputError("additional_files: " + err.Error())
	}
	switch l := r.language; {
	case r.languageID == project:
		s.Compile, s.Run = script(s.Beside, "compile"), script(s.Beside, "run")
		if s.Run == nil {
			return s, grader.InputError(`additional_files has no script named "run" or "run.sh"`)
		}
	case l.own == "":
		s.Run, s.Beside = l.run, append(s.Beside, vmm.File{Path: l.file, Data: r.source, Executable: true})
	default:
		s.Program.Language, s.Program.Main, s.Program.Files = l.own, l.file, []exercises.File{{Name: l.file, Content: string(r.source)}}
		if l.own == "java" {
			s.CompilerOptions = append([]string{"-sourcepath", "."}, s.CompilerOptions...)
		}
	}
	return s, nil
}

func script(files []vmm.File, name string) []string {
	for _, name := range []string{name + ".sh", name} {
		if slices.ContainsFunc(files, func(f vmm.File) bool { return f.Path == name }) {
			return []string{"bash", name}
		}
	}
	return nil
}

// openZip returns the additional files, but for one that the source replaces. Its error is safe to show.
func (r *request) openZip() (files []*zip.File, err error) {
	archive, err := exercises.OpenZip(r.zip)
	if err != nil {
		return nil, err
	}
	var size uint64
	names := map[string]bool{r.language.file: true}
	for _, f := range archive.File {
		if !f.Mode().IsDir() && path.Clean(f.Name) != r.language.file {
			f.Name = path.Clean(f.Name)
			files, names[f.Name], size = append(files, f), true, size+f.UncompressedSize64
		}
	}
	if len(files) > maxFiles || size > maxUnpacked {
		return nil, fmt.Errorf("the archive may hold %d files, of %d MB in all", maxFiles, maxUnpacked/vmm.MB)
	}
	for _, f := range files {
		if len(f.Name) > maxName || strings.ContainsFunc(f.Name, unicode.IsControl) {
			return nil, fmt.Errorf("the name %.60q has a control character, or over %d bytes", f.Name, maxName)
		}
		for dir := path.Dir(f.Name); dir != "."; dir = path.Dir(dir) {
			if names[dir] {
				return nil, fmt.Errorf("%q is both a file and a folder", dir)
			}
		}
	}
	return files, nil
}

func (r *request) unpack() (files []vmm.File, err error) {
	if len(r.zip) == 0 {
		return nil, nil
	}
	entries, err := r.openZip()
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		file := vmm.File{Path: entry.Name, Executable: entry.Mode()&0o100 != 0}
		packed, err := entry.Open()
		if err == nil {
			file.Data, err = io.ReadAll(packed)
		}
		if err != nil {
			return nil, fmt.Errorf("%q is damaged: %w", entry.Name, err)
		}
		files = append(files, file)
	}
	return files, nil
}

// splitWords splits text as a shell does, by its spaces, quotes and backslashes. It expands nothing.
func splitWords(text string) (words []string, err error) {
	var word []rune
	var quote rune
	var begun, escaped bool
	for _, c := range text + " " {
		switch {
		case c == 0:
			return nil, errors.New("has a zero byte")
		case escaped:
			if quote != 0 && !strings.ContainsRune("\"\\$`", c) {
				word = append(word, '\\')
			}
			word, escaped = append(word, c), false
		case c == '\\' && quote != '\'':
			begun, escaped = true, true
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			begun, quote = true, c
		case quote != 0 || !unicode.IsSpace(c):
			begun, word = true, append(word, c)
		case begun:
			words, word, begun = append(words, string(word)), nil, false
		}
	}
	if begun {
		return nil, errors.New("ends inside a quotation, or with a backslash")
	}
	return words, nil
}
