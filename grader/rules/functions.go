package rules

import "sparkler/grader/tokens"

// function is a function that the program defines.
type function struct {
	name string
	// first and last are the tokens of its body.
	first, last int
	// parameters is their number, where that tells functions of one name apart.
	parameters int
	method     bool
	// self is what a Go method calls its object.
	self string
}

func (f *file) readFunctions() {
	for i := range f.tokens {
		if !f.isName(i) {
			continue
		}
		fn := f.declared(i)
		if fn == nil {
			fn = f.assigned(i)
		}
		if fn != nil {
			fn.name = f.tokens[i].Text
			f.functions, f.named[i] = append(f.functions, fn), fn
			f.holdsMain[f.parent[i]] = f.holdsMain[f.parent[i]] || fn.name == "main"
		}
	}
}

// declared returns the function whose header has its name at i, or nil.
func (f *file) declared(i int) *function {
	switch f.language {
	case "python":
		if !f.isKeyword(i-1, "def") {
			return nil
		}
		start := i - 1
		if f.is(start-1, "async") {
			start--
		}
		last := i
		for last+1 < len(f.tokens) && (f.at(last+1).Column > f.at(start).Column || !f.startsLine(last+1)) {
			last++
		}
		return &function{first: i + 1, last: last, method: f.is(i+2, "self", "cls")}
	case "rust":
		if f.isKeyword(i-1, "fn") {
			open := f.seek(i, "(")
			return f.block(f.seek(i, "{", ";"), function{method: open > 0 && f.seek(open+1, "self") > 0})
		}
	case "go":
		if f.isKeyword(i-1, "func") {
			return f.block(f.seek(i, "{"), function{})
		}
		if f.is(i-1, ")") && f.is(i+1, "(") && f.isKeyword(f.partner[i-1]-1, "func") {
			return f.block(f.seek(i, "{"), function{method: true, self: f.at(f.partner[i-1] + 1).Text})
		}
	case "javascript":
		if f.is(i+1, "(") && !f.is(i-1, ".", "new", "extends") {
			return f.block(f.after(i+1), function{method: !f.is(i-1, "function") && !f.is(i-2, "function")})
		}
	case "java", "c", "cpp":
		return f.declaredByType(i)
	}
	return nil
}

// declaredByType is for languages in which only its body tells a header from a call.
func (f *file) declaredByType(i int) *function {
	if !f.is(i+1, "(") || f.is(i-1, ".", "->", "new", "record", ",", "(") || f.is(i-1, ":") && f.is(i-2, ")") {
		return nil
	}
	fn := function{parameters: f.items(i + 1), method: f.parent[i] >= 0 || f.is(i-1, "::")}
	for j := i - 1; j > i-lookAhead && j >= 0 && !f.is(j, ";", "{", "}"); j-- {
		fn.method = fn.method && !f.is(j, "static")
	}
	body := f.after(i + 1)
	if f.is(body, "const", "noexcept", "override", "throws", "->") || f.is(body, ":") && f.is(body+2, "(", "{") && !f.is(i-1, "?") {
		body = f.seek(body, "{", ";")
	}
	return f.block(body, fn)
}

// block completes fn if its body opens at a token.
func (f *file) block(open int, fn function) *function {
	if !f.is(open, "{") {
		return nil
	}
	fn.first, fn.last = open, f.after(open)-1
	return &fn
}

// assigned returns the anonymous function that is given the name at i, or nil.
func (f *file) assigned(i int) *function {
	isKey := f.in("javascript") && f.is(i+1, ":") && f.is(i-1, "{", ",")
	if !f.is(i+1, "=", ":=") && !isKey || f.in("python") && f.parent[i] >= 0 {
		return nil
	}
	value := i + 2
	if f.is(value, "async", "move") {
		value++
	}
	if !f.isLambda(value) && !f.isKeyword(value, "function") && (!f.is(f.after(value), "=>", "->") || !f.isLambda(f.after(value))) {
		return nil
	}
	// It ends with its statement, which may end with its line.
	end := value + 1
	for next := f.after(value); next < len(f.tokens) && !f.is(next, ";", ")", "]", "}"); next = f.after(next) {
		broken := f.at(next).Line > f.at(next-1).Line && f.at(next).Kind != tokens.Mark && !f.expectsValue(next)
		if end = next; broken || f.is(next, ",") && !f.in("python", "rust") {
			break
		}
		if end = f.after(next); f.is(next, "{") || next > value+5*lookAhead {
			break
		}
	}
	return &function{first: value, last: end - 1, method: isKey || f.is(i-1, ".")}
}

// items counts what stands between the commas in a pair of brackets.
func (f *file) items(open int) (count int) {
	if f.partner[open] <= open+1 || f.is(open+1, "void") && f.partner[open] == open+2 {
		return 0
	}
	for i := open + 1; i < f.partner[open]; i = max(f.after(i), f.afterTypeArguments(i)) {
		if f.is(i, ",") {
			count++
		}
	}
	return count + 1
}
