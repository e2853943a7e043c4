package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/notebook"
	"sparkler/grader"
)

// maxFolderEntries bounds the walk through a submission's folder.
const maxFolderEntries = 10_000

// toolFolders are made by tools, and are no part of a submission.
var toolFolders = []string{"__pycache__", "__MACOSX", "node_modules", "venv", "CMakeFiles"}

func readSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	limit := exercises.MaxFileBytes
	if notebook.Is(path) {
		limit = notebook.MaxBytes
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(data) > limit {
		return "", fmt.Errorf("%s is larger than the limit of %d KB", path, limit>>10)
	}
	text, err := exercises.DecodeText(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return exercises.WithoutOutputs([]exercises.File{{Name: path, Content: text}}, exercises.MaxFileBytes>>10)[0].Content, nil
}

func isUsableName(name string) bool {
	return exercises.CheckFiles([]exercises.File{{Name: name}}) == nil
}

// readSubmission reads a folder as it is. A file takes the place of the
// starter's main file.
func readSubmission(exercise *exercises.Exercise, path string) ([]exercises.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return readFolder(exercise.Language, path)
	}
	content, err := readSource(path)
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(slices.Clone(exercise.Starter), func(f exercises.File) bool { return f.Name == exercise.AnswerFile() })
	return append(files, exercises.File{Name: exercise.AnswerFile(), Content: content}), nil
}

// walkSubmission visits all in a folder that is neither a folder, hidden nor a tool's.
func walkSubmission(root string, visit func(name string, entry fs.DirEntry) error) error {
	var entries int
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if entries++; entries > maxFolderEntries {
			return fmt.Errorf("the folder holds more than %d files", maxFolderEntries)
		}
		switch {
		case err != nil || name == ".":
			return err
		case strings.HasPrefix(entry.Name(), ".") || slices.Contains(toolFolders, entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			return visit(name, entry)
		}
		return nil
	})
}

// readFolder takes every source file, and such other text files as fit. It
// follows no link, which could lead to the solution.
func readFolder(language, root string) ([]exercises.File, error) {
	var files []exercises.File
	var others []string
	err := walkSubmission(root, func(name string, entry fs.DirEntry) error {
		switch {
		case !grader.IsSource(language, name) && language != grader.LanguageOf(name):
			if entry.Type().IsRegular() {
				others = append(others, name)
			}
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is a link or a device, not a plain file", name)
		default:
			content, err := readSource(filepath.Join(root, name))
			if err != nil {
				return err
			}
			files = append(files, exercises.File{Name: name, Content: content})
			return exercises.CheckFiles(files)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errors.New("the folder holds no source file in " + language)
	}
	for _, name := range others {
		if content, err := readSource(filepath.Join(root, name)); err == nil {
			if more := append(slices.Clip(files), exercises.File{Name: name, Content: content}); exercises.CheckFiles(more) == nil {
				files = more
			}
		}
	}
	unwrap(files)
	return files, nil
}

// unwrap drops the folders that hold every file, as an unpacked archive has.
func unwrap(files []exercises.File) {
	for {
		folder, _, _ := strings.Cut(files[0].Name, "/")
		if slices.ContainsFunc(files, func(f exercises.File) bool { return !strings.HasPrefix(f.Name, folder+"/") }) {
			return
		}
		for i := range files {
			files[i].Name = files[i].Name[len(folder)+1:]
		}
	}
}
