package rules

import (
	"slices"
	"strings"

	"sparkler/grader/tokens"
)

// imported is a module, class or header by its dotted name. One that ends in ".*" is all its members.
type imported struct {
	name string
	at   int
}

// add notes an import, which the file knows as alias unless that is empty.
func (f *file) add(at int, name, alias string) {
	f.imports = append(f.imports, imported{name, at})
	if alias != "" && alias != "*" {
		f.aliases[alias] = name
	}
}

func lastPart(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// module gives the several spellings of a module one name.
func (f *file) module(text string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(strings.Trim(text, "\"'`<>"), "node:"), "./")
	if f.in("c", "cpp") {
		if slices.Contains(strings.Fields("cassert cctype cfloat climits cmath cstdbool cstdint cstdio cstdlib cstring ctime"), name) {
			name = name[1:] + ".h"
		}
		// Without its dot, string.h is no part of string.
		return strings.ReplaceAll(name, ".", "_")
	}
	return dotted(name)
}

func (f *file) readImports() {
	for i := range f.tokens {
		isText := func(ahead int) bool { return f.at(i+ahead).Kind == tokens.Text }
		switch {
		case f.in("python", "javascript") && f.is(i, "require", "import", "__import__", "import_module") && f.is(i+1, "(") && isText(2):
			f.add(i, f.module(f.at(i+2).Text), "")
		case f.in("javascript") && f.is(i, "from", "import") && isText(1), f.in("c", "cpp") && f.is(i, "include") && isText(1):
			f.add(i, f.module(f.at(i+1).Text), "")
		case f.in("python") && f.isKeyword(i, "import"):
			f.readPythonImport(i)
		case f.in("java") && f.isKeyword(i, "import"):
			start := i + 1
			if f.is(start, "static") {
				start++
			}
			f.readTree("", start, 0)
		case f.in("rust") && f.isKeyword(i, "use"):
			f.readTree("", i+1, 0)
		case f.in("go") && f.isKeyword(i, "import"):
			f.readGoImport(i)
		case f.in("java", "rust") && f.is(i, "java", "javax", "std", "core") && f.is(i+1, ".", "::") && !f.is(i-1, "import", "use"):
			// A full name needs no import, and is as good as one.
			name, _ := f.path(i)
			f.add(i, name, "")
		}
	}
}

func (f *file) readPythonImport(i int) {
	from := ""
	for j := i - 1; j >= max(i-lookAhead, 0) && !f.startsLine(j+1) && !f.is(j, ";", ":"); j-- {
		if f.isKeyword(j, "from") && f.isName(j+1) {
			from, _ = f.path(j + 1)
			from += "."
		}
	}
	if f.is(i+1, "(") {
		i++
	}
	for more := true; more && (f.isName(i+1) || f.is(i+1, "*")); more = f.is(i, ",") {
		at := i + 1
		var name string
		name, i = f.path(at)
		alias := name
		if f.is(i, "as") {
			alias, i = f.at(i+1).Text, i+2
		}
		f.add(at, from+name, alias)
	}
}

// readTree reads what follows Java's import or Rust's use, such as a::{b, c::*}.
func (f *file) readTree(prefix string, i, depth int) {
	const deepest = 8
	name, next := f.path(i)
	switch name = strings.TrimSuffix(prefix+name, ".self"); {
	case i >= len(f.tokens) || f.is(i, "}") || depth > deepest:
	case f.is(next, "::") && f.is(next+1, "{"):
		for comma := next + 1; comma >= 0; comma = f.seek(comma+1, ",") {
			f.readTree(name+".", comma+1, depth+1)
		}
	case f.is(next+1, "*"):
		f.add(i, name+".*", "")
	case f.is(next, "as"):
		f.add(i, name, f.at(next+1).Text)
	default:
		f.add(i, name, lastPart(name))
	}
}

func (f *file) readGoImport(i int) {
	end := i + 2
	if f.is(i+1, "(") {
		end = min(f.after(i+1), i+lookAhead)
	}
	for j := i + 1; j <= end; j++ {
		if f.at(j).Kind != tokens.Text {
			continue
		}
		switch name := f.module(f.at(j).Text); {
		case f.is(j-1, "."):
			f.add(j, name+".*", "")
		case f.isName(j - 1):
			f.add(j, name, f.at(j-1).Text)
		default:
			f.add(j, name, lastPart(name))
		}
	}
}

// importsOf finds where a module, or anything inside it, is imported.
func (f *file) importsOf(name string) (found []int) {
	name = f.module(name)
	used := slices.IndexFunc(f.tokens, func(t tokens.Token) bool { return t.Text == lastPart(name) })
	for _, i := range f.imports {
		all, isAll := strings.CutSuffix(i.name, "*")
		switch {
		case strings.HasPrefix(i.name+".", name+"."), i.name == "bits/stdc++_h":
			found = append(found, i.at)
		case isAll && all+lastPart(name) == name && used >= 0:
			found = append(found, used)
		}
	}
	return found
}
