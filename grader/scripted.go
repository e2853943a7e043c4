package grader

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sparkler/exercises"
	"sparkler/grader/internal/javasource"
	"sparkler/vmm"
)

// scriptName is the stem of a script that lies beside the student's files, and what errors call any script.
const scriptName = "test_script"

// scriptKind runs a teacher's program that has the student's code in it, or beside it.
var scriptKind = outputKind(func(test exercises.Test) bool { return test.Script != "" }, planScript)

// commandKind has the shell run a teacher's command. Compiling is left to that.
var commandKind = outputKind(func(test exercises.Test) bool { return test.Command != "" }, planCommand)

// escaper writes text as every language here reads it inside a string literal.
var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`, "\n", `\n`, "\r", `\r`)

func planScript(t *trial, test exercises.Test) (*build, error) {
	p, code := t.job.Program, ""
	if at := slices.IndexFunc(p.Files, func(f exercises.File) bool { return f.Name == t.entry }); at >= 0 {
		code = endLine(strings.TrimPrefix(p.Files[at].Content, "\ufeff"))
	}
	usual := exercises.MainFile(p.Language)
	before, _, inPlace := strings.Cut(test.Script, exercises.StudentCode)
	if p.Main = scriptName + path.Ext(usual); inPlace && t.entry != "" {
		p.Main = t.entry
	}
	// The marks' lengths bound the text before it is made.
	if size := len(code) * (strings.Count(test.Script, exercises.StudentCode) + 2*strings.Count(test.Script, exercises.StudentCodeEscaped)); size > exercises.MaxProgramBytes {
		return t.unrunnable("The program is too large for this test."), nil
	}
	text := strings.NewReplacer(exercises.StudentCode, code, exercises.StudentCodeEscaped, escaper.Replace(code)).Replace(test.Script)
	p.Files = overlay(p.Files, []exercises.File{{Name: p.Main, Content: text}})
	if err := exercises.CheckFiles(p.Files); err != nil {
		return t.unrunnable("The program is too large for this test."), nil
	}
	b, err := t.grader.plan(p)
	if err != nil {
		return nil, err
	}
	if b.language == java {
		startAtScript(b, test.Script)
	}
	if p.Main == t.entry {
		b.relocate = relocator(t.entry, strings.Count(before, "\n"), strings.Count(code, "\n"))
		b.fastest().relocate = b.relocate
	}
	if t.job.Optimize {
		b = b.asInContest()
	}
	return b, nil
}

func (t *trial) unrunnable(reason string) *build {
	return &build{language: t.program.language, unrunnable: reason}
}

// startAtScript prefers the script's own main method to one of the student's.
func startAtScript(b *build, script string) {
	own := javasource.Read(strings.ReplaceAll(script, exercises.StudentCode, ""), strings.TrimSuffix(path.Base(b.main), ".java")).Main.Class
	if own != "" {
		// The student's code may have opened a package, which the script is then in.
		class := &b.run[len(b.run)-1]
		if !strings.Contains(own, ".") {
			own = (*class)[:strings.LastIndexByte(*class, '.')+1] + own
		}
		*class = own
	}
}

// relocator makes errors name the lines of the student's own file, which are
// those after the first offset of the file that ran.
func relocator(file string, offset, lines int) func(string) string {
	place := regexp.MustCompile(`\b` + regexp.QuoteMeta(path.Base(file)) + `(", line |:)(\d{1,9})`)
	return func(text string) string {
		return place.ReplaceAllStringFunc(text, func(found string) string {
			parts := place.FindStringSubmatch(found)
			name := path.Base(file)
			line, _ := strconv.Atoi(parts[2]) // at most nine digits
			switch {
			case line > offset+lines:
				name, line = scriptName, line-lines
			case line > offset:
				line -= offset
			default:
				name = scriptName
			}
			return fmt.Sprintf("%s%s%d", name, parts[1], line)
		})
	}
}

// plainPython is for the many commands that say python, on a system that has only python3.
var plainPython = vmm.File{Path: harnessDir + "/bin/python", Data: []byte("#!/bin/sh\nexec python3 \"$@\"\n"), Executable: true}

func planCommand(t *trial, test exercises.Test) (*build, error) {
	b := *t.program
	b.compile, b.optimise, b.unbuffered, b.unrunnable = nil, nil, nil, ""
	b.run = []string{"/bin/sh", "-c", test.Command, "sh"}
	b.env = append(slices.Clone(b.env), "PATH="+t.grader.config.Toolchains.searchPath()+":"+path.Dir(plainPython.Path))
	b.files = append(runnable(b.files), plainPython)
	return &b, nil
}

// runnable marks the scripts among files as executable, which an exercise has no other way to say.
func runnable(files []vmm.File) []vmm.File {
	files = slices.Clone(files)
	for i, f := range files {
		files[i].Executable = f.Executable || bytes.HasPrefix(f.Data, []byte("#!"))
	}
	return files
}
