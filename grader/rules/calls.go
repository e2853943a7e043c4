package rules

import (
	"slices"
	"strings"
	"unicode"

	"sparkler/grader/tokens"
)

// call is a use of a function.
type call struct {
	at   int
	name string
	// owner is the dotted name before it: empty for none, and "?" for a value that has no name.
	owner     string
	arguments int
	// from is the function that it stands in, or nil.
	from *function
}

func (f *file) readCalls() {
	var around []*function
	variables, next := f.pythonVariables(), 0
	for i, t := range f.tokens {
		for ; next < len(f.functions) && f.functions[next].first <= i; next++ {
			around = append(around, f.functions[next])
		}
		for len(around) > 0 && around[len(around)-1].last < i {
			around = around[:len(around)-1]
		}
		if t.Kind != tokens.Name || f.named[i] != nil {
			continue
		}
		c, open := call{at: i, name: t.Text, owner: f.owner(i)}, i+1
		if f.in("rust") && f.is(open, "!", "::") {
			open++
		}
		switch open = f.afterTypeArguments(open); {
		case f.is(open, "(") && !f.declaresVariable(i), f.in("rust") && f.is(i+1, "!") && f.is(open, "[", "{"):
			c.arguments = f.items(open)
		case f.in("java") && f.is(i-1, "::"):
		case f.in("python") && c.owner == "" && !variables[t.Text] && f.is(i-1, "=", "(", ",") && (f.is(i+1, ",", ")") || f.startsLine(i+1)):
			// It is handed on to be called, as in key=len.
		default:
			continue
		}
		if len(around) > 0 {
			c.from = around[len(around)-1]
		}
		f.calls = append(f.calls, c)
	}
}

// declaresVariable tells C++'s "int max(0)" and a prototype from a call.
func (f *file) declaresVariable(i int) bool {
	if !f.in("c", "cpp", "java") || f.at(i-1).Line < f.at(i).Line || f.is(i-2, "define") {
		return false
	}
	return f.isName(i-1) && !f.is(i-1, "yield") || f.isKeyword(i-1, "void", "int", "long", "short", "char", "float", "double", "bool", "boolean", "auto", "unsigned")
}

func (f *file) owner(i int) (owner string) {
	for ; f.is(i-1, ".", "::") || f.is(i-1, "->") && f.in("c", "cpp"); i -= 2 {
		if !f.isName(i-2) && !f.is(i-2, "this", "self", "Self", "super") || len(owner) > lookAhead {
			if f.is(i-4, "super") {
				return "super"
			}
			return "?"
		}
		owner = strings.TrimSuffix(f.at(i-2).Text+"."+owner, ".")
	}
	return owner
}

// pythonVariables finds the names that a Python file gives values to, such as sum or max.
func (f *file) pythonVariables() map[string]bool {
	variables, next := map[string]bool{}, 0
	for i := 0; i < len(f.tokens) && f.in("python"); i++ {
		end := -1
		switch {
		case f.isKeyword(i, "for"):
			end = f.seek(i, "in")
		case f.isKeyword(i, "def", "lambda"):
			end = f.seek(i, ":")
		case f.isKeyword(i, "as"), f.is(i+1, ":="):
			end = i + 2
		case f.isKeyword(i, "import") && f.is(i+1, "("):
			end = f.after(i + 1)
		case f.startsLine(i):
			for j := i; j < i+lookAhead && (j == i || !f.startsLine(j)); j = f.after(j) {
				if f.is(j, "=") {
					end = j
				}
			}
		}
		for next = max(next, i); next < end; next++ {
			variables[f.at(next).Text] = true
		}
	}
	return variables
}

// means reports whether a call is of the function with a dotted name, or the end of one.
func (f *file) means(c call, name string) bool {
	if c.name != lastPart(name) && lastPart(f.aliases[c.name]) != lastPart(name) {
		return false
	}
	full := strings.TrimPrefix(c.owner+"."+c.name, ".")
	root, _, _ := strings.Cut(full, ".")
	if alias := f.aliases[root]; alias != "" {
		full = alias + full[len(root):]
	}
	return strings.HasSuffix("."+full, "."+name) || c.owner == "" && slices.ContainsFunc(f.imports[:min(len(f.imports), lookAhead)], func(i imported) bool {
		return strings.HasSuffix("."+i.name, "."+strings.TrimSuffix(name, c.name)+"*")
	})
}

// callsOwn reports whether a call may be of one of the program's own functions.
func (p *program) callsOwn(f *file, c call) bool { return p.callee(f, c, true) != nil }

// callee returns the function of the program's that a call leads to, or nil. A
// call on an object of unknown type leads to a method of its name only if guess is set.
func (p *program) callee(f *file, c call, guess bool) (callee *function) {
	root, _, _ := strings.Cut(c.owner, ".")
	onSelf := slices.Contains([]string{"this", "self", "Self", "cls"}, c.owner) || c.from != nil && c.owner != "" && c.owner == c.from.self
	candidates := p.defined[c.name]
	for _, fn := range candidates[:min(len(candidates), lookAhead)] {
		var fits bool
		switch {
		case c.owner == "":
			// In some languages a method is reached only through its object.
			fits = !fn.method || f.in("java", "cpp")
		case onSelf, p.owners[c.owner]:
			fits = true
		default:
			isLibrary := root == "std" || root == "super" || f.aliases[root] != "" || unicode.IsUpper([]rune(root)[0])
			fits = guess && fn.method && !isLibrary
		}
		if fits && (callee == nil || f.in("java", "cpp") && fn.parameters == c.arguments && (callee.parameters != c.arguments || callee == c.from)) {
			callee = fn
		}
	}
	return callee
}

// recursion returns a call by which a function reaches itself, directly or through others.
func (p *program) recursion(guess bool) (*file, int) {
	type edge struct {
		file *file
		at   int
		to   *function
	}
	edges := map[*function][]edge{}
	for _, f := range p.files {
		for _, c := range f.calls {
			if to := p.callee(f, c, guess); to != nil && c.from != nil {
				edges[c.from] = append(edges[c.from], edge{f, c.at, to})
			}
		}
	}
	entered, left := map[*function]bool{}, map[*function]bool{}
	var visit func(*function) *edge
	visit = func(fn *function) *edge {
		entered[fn] = true
		for _, e := range edges[fn] {
			if entered[e.to] && !left[e.to] {
				return &e
			} else if entered[e.to] {
				continue
			}
			if back := visit(e.to); back != nil {
				return back
			}
		}
		left[fn] = true
		return nil
	}
	for _, f := range p.files {
		for _, fn := range f.functions {
			if back := visit(fn); back != nil {
				return back.file, back.at
			}
		}
	}
	return nil, 0
}
