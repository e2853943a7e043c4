package template

import (
	"slices"
	"strconv"

	"sparkler/exercises"
	"sparkler/grader"
)

// CodeInterpreter is the one ready template that the operator may replace with a built one.
const CodeInterpreter = "code-interpreter"

// CodeInterpreterDesign is for a host whose own Python lacks these libraries.
var CodeInterpreterDesign = Design{Python: []string{"numpy", "pandas", "matplotlib"}}

// allReady lists names for the usual root, so that they share its waiting sandboxes.
func allReady() []Template {
	list := []Template{
		{Name: "base", Description: "The usual root, with every language of this server."},
		{Name: CodeInterpreter, Language: "python", Description: "The usual root, for Python with the server's numpy, pandas and matplotlib."},
	}
	for _, id := range exercises.LanguageIDs() {
		list = append(list, Template{Name: id, Language: id, Description: "The usual root, which has this language."})
	}
	for i := range list {
		list[i].ID, list[i].Ready = strconv.Itoa(i+1), true
	}
	return list
}

func readyByName(name string) (Template, bool) {
	list := allReady()
	at := slices.IndexFunc(list, func(t Template) bool { return name == "" || t.Name == name || t.ID == name })
	return list[max(at, 0)], at >= 0
}

// ready leaves out the languages that this server lacks.
func (c *Catalog) ready() []Template {
	return slices.DeleteFunc(allReady(), func(t Template) bool {
		return t.Name == t.Language && !slices.ContainsFunc(c.config.Grader.Languages(), func(l grader.Language) bool { return l.ID == t.Name && l.Available })
	})
}
