package recipe

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// OwnRoot is the name by which FROM asks for the back end's own root.
const OwnRoot = "base"

var (
	continuation = regexp.MustCompile(`\\[ \t]*$`)
	wordPart     = regexp.MustCompile(`'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\]`)
	word         = regexp.MustCompile(`(?:` + wordPart.String() + `)+`)
	escaped      = regexp.MustCompile(`\\([^$])`)
)

// ParseDockerfile reads the instructions that a Recipe has steps for, and refuses any
// other that would make a difference. Each Copy step's Upload is left to the caller.
func ParseDockerfile(text string) (r Recipe, err error) {
	var pending string
	var first int
	begun := false
	for n, line := range strings.Split(strings.TrimPrefix(text, "\ufeff")+"\n", "\n") {
		line = strings.TrimSuffix(line, "\r")
		if bare := strings.TrimSpace(line); bare == "" || bare[0] == '#' {
			continue
		}
		if pending == "" {
			first = n + 1
		}
		if pending += continuation.ReplaceAllString(line, ""); continuation.MatchString(line) {
			continue
		}
		if problem := r.addInstruction(pending, !begun); problem != "" {
			return Recipe{}, failf("line %d: %s", first, problem)
		}
		pending, begun = "", true
	}
	if pending != "" {
		return Recipe{}, failf("line %d: the file ends after a backslash", first)
	}
	return r, nil
}

func (r *Recipe) addInstruction(line string, isFirst bool) (problem string) {
	name := strings.Fields(line)[0]
	kind, rest := Kind(strings.ToUpper(name)), strings.TrimSpace(strings.TrimSpace(line)[len(name):])
	var list []string
	isList := json.Unmarshal([]byte(rest), &list) == nil && len(list) > 0
	args, closed := words(rest)
	switch {
	case kind == "LABEL" || kind == "EXPOSE":
	case kind != "FROM" && kind != Run && kind != Copy && kind != Env && kind != Workdir && kind != User:
		return strconv.Quote(name[:min(len(name), 40)]) + " is none of FROM, RUN, COPY, ENV, WORKDIR and USER"
	case strings.HasPrefix(rest, "--") || strings.HasPrefix(rest, "<<"):
		return string(kind) + " takes no options and no here-document"
	case kind == Run && isList:
		r.Steps = append(r.Steps, Step{Kind: Exec, Args: list})
	case kind == Run || kind == Workdir && !strings.ContainsAny(rest, `'"`):
		r.Steps = append(r.Steps, Step{Kind: kind, Args: []string{rest}})
	case kind == Copy && isList:
		r.Steps = append(r.Steps, Step{Kind: Copy, Args: list})
	case !closed:
		return "a quote is not closed"
	case len(args) == 0 || kind == Copy && len(args) == 1:
		return string(kind) + " lacks an argument"
	case kind == "FROM" && (!isFirst || len(args) > 1):
		return "FROM comes once, before all else, with an image alone"
	case kind == "FROM" && rest != OwnRoot:
		r.Image = rest
	case kind == Env && !strings.Contains(args[0], "="):
		r.Steps = append(r.Steps, Step{Kind: Env, Args: []string{args[0], strings.Join(args[1:], " ")}})
	case kind == Env:
		for _, arg := range args {
			r.Steps = append(r.Steps, Step{Kind: Env, Args: strings.SplitN(arg, "=", 2)})
		}
	case kind != "FROM":
		r.Steps = append(r.Steps, Step{Kind: kind, Args: args})
	}
	return ""
}

// words splits at spaces outside quotes. A dollar sign that is meant as text keeps a backslash, as a step expects.
func words(text string) (list []string, closed bool) {
	for _, typed := range word.FindAllString(text, -1) {
		list = append(list, wordPart.ReplaceAllStringFunc(typed, func(part string) string {
			switch part[0] {
			case '\'':
				return strings.ReplaceAll(part[1:len(part)-1], "$", `\$`)
			case '"':
				part = part[1 : len(part)-1]
			}
			return escaped.ReplaceAllString(part, "$1")
		}))
	}
	return list, strings.TrimSpace(word.ReplaceAllString(text, "")) == ""
}
