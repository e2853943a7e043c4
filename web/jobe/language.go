package jobe

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/grader"
)

// language is one of Jobe's, with the defaults that questions written for Jobe count on.
type language struct {
	// id is Jobe's name for it, and own is the grader's.
	id, own string
	// file is the source's name when the caller gives none.
	file                         string
	compileArgs, interpreterArgs string
	// memoryMB is the default limit on address space. It is 0 for a runtime that reserves far more than it uses.
	memoryMB float64
	// threads is the fewest processes that the runtime is given.
	threads float64
	// commands words the two steps, in text for a shell.
	commands func(w words) (compile, run string)
}

// words are the parts of a run's commands, each as text for a shell.
type words struct {
	compiler, interpreter, file, class              string
	compileArgs, linkArgs, interpreterArgs, runArgs string
}

var languages = []language{
	{id: "c", own: "c", file: "prog.c", compileArgs: "-Wall -Werror -std=c99 -x c", memoryMB: 400, commands: native},
	{id: "cpp", own: "cpp", file: "prog.cpp", compileArgs: "-Wall -Werror", memoryMB: 400, commands: native},
	{id: "java", own: "java", file: "prog.java", interpreterArgs: "-Xrs -Xss8m -Xmx200m", threads: 256, commands: func(w words) (string, string) {
		return line(w.compiler, w.compileArgs, w.file), line(w.interpreter, w.interpreterArgs, w.class, w.runArgs)
	}},
	{id: "nodejs", own: "javascript", file: "prog.js", interpreterArgs: "--use_strict", threads: 30, commands: func(w words) (string, string) {
		return "", line(w.interpreter, w.interpreterArgs, w.file, w.runArgs)
	}},
	{id: "python3", own: "python", file: "prog.py", interpreterArgs: "-BE", memoryMB: 1000, commands: func(w words) (string, string) {
		return line(w.interpreter, "-m py_compile", w.file), line(w.interpreter, w.interpreterArgs, w.file, w.runArgs)
	}},
}

func native(w words) (compile, run string) {
	return line(w.compiler, w.compileArgs, "-o", w.file+".exe", w.file, w.linkArgs), line("./"+w.file+".exe", w.interpreterArgs, w.runArgs)
}

func line(parts ...string) string { return strings.Join(parts, " ") }

// quote makes each of its arguments one word for a shell.
func quote(plain ...string) string {
	quoted := make([]string, len(plain))
	for i, word := range plain {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return line(quoted...)
}

// installed returns Jobe's id and the version of each language that can be run.
func (s server) installed() [][2]string {
	list, all := [][2]string{}, s.Grader.Languages()
	for _, l := range languages {
		if i := slices.IndexFunc(all, func(own grader.Language) bool { return own.ID == l.own && own.Available }); i >= 0 {
			list = append(list, [2]string{l.id, cmp.Or(all[i].Version, "unknown")})
		}
	}
	return list
}

func (s server) languages(c echo.Context, _ string) error {
	return c.JSON(http.StatusOK, s.installed())
}
