package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"sparkler/exercises"
	"sparkler/grader"
)

var _ = register("run", "Run a program in a sandbox, with this stdin, stdout, stderr and exit code.", &runCmd{})

// commandOwner is who the pool takes the command line to be.
const commandOwner = "command line"

type runCmd struct {
	Files    []string `arg:"" name:"file" help:"The program's files, beginning with the one where it starts."`
	Language string   `help:"python, javascript, java, cpp, c, go, rust or one from --languages. By default the files' extensions decide."`
	sandboxFlags
}

func (c *runCmd) Run(ctx context.Context) (err error) {
	program, err := readProgram(c.Language, c.Files)
	if err != nil {
		return err
	}
	boxes, err := c.open(ctx, sandboxUse{})
	if err != nil {
		return err
	}
	outcome, err := boxes.Grader.Stream(ctx, commandOwner, program, os.Stdin, os.Stdout, os.Stderr)
	closeErr := boxes.Close()
	switch {
	case ctx.Err() != nil && closeErr == nil:
		return exitCode(128 + syscall.SIGINT)
	case err != nil || closeErr != nil:
		return errors.Join(err, closeErr)
	case outcome.Success:
		return nil
	case outcome.Message != "":
		fmt.Fprintln(os.Stderr, "sparkler:", outcome.Message)
	}
	return exitCode(outcome.ExitCode)
}

// readProgram names each file from the deepest folder that holds them all.
func readProgram(language string, paths []string) (grader.Program, error) {
	var program grader.Program
	var root string
	for _, path := range paths {
		content, err := readSource(path)
		if err != nil {
			return program, err
		}
		name, err := filepath.Abs(path)
		if err != nil {
			return program, err
		}
		for root = cmp.Or(root, filepath.Dir(name)); root != "/" && !strings.HasPrefix(name, root+"/"); {
			root = filepath.Dir(root)
		}
		program.Files = append(program.Files, exercises.File{Name: name, Content: content})
		if found := grader.LanguageOf(name); program.Language == "" || program.Language == "c" && found == "cpp" {
			program.Language = found
		}
	}
	if program.Language = cmp.Or(language, program.Language); program.Language == "" {
		return program, fmt.Errorf("the name of %s does not tell its language: give --language", paths[0])
	}
	for i := range program.Files {
		f := &program.Files[i]
		f.Name = strings.TrimPrefix(strings.TrimPrefix(f.Name, root), "/")
		if program.Main == "" && grader.LanguageOf(f.Name) == program.Language {
			program.Main = f.Name
		}
	}
	// A main file may have any name, even one that a sandbox would refuse.
	if program.Main == "" || len(paths) == 1 && !isUsableName(program.Main) {
		program.Main = exercises.MainFile(program.Language)
		program.Files[0].Name = program.Main
	}
	return program, nil
}
