// Package javasource reads just enough of a Java file to compile and start it:
// the name that javac demands for it and the class that has main. It accepts
// any text, and leaves finding mistakes to the compiler.
package javasource

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Longer or deeper names could not be the names of class files.
const (
	maxName  = 200
	maxDepth = 64
)

// Outline is what Read finds.
type Outline struct {
	// Public is the public top-level type, or "".
	Public string
	// Main is the likeliest place to start.
	Main Main
}

// Main is a class with a main method.
type Main struct {
	// Class is the name that the java command takes, such as week1.Outer$Inner,
	// or "" when there is none.
	Class string
	// Rank is higher for a likelier place to start.
	Rank int
}

// What makes a main method likelier, from the least telling to the most.
const (
	rankFound = 1 << iota
	rankPublicClass
	rankTopLevel
	rankStatic
	rankTakesArguments
)

// Read outlines source. implicit names the class of methods outside any class.
func Read(source, implicit string) Outline {
	r := reader{tokens: tokenize(source), implicit: implicit}
	for i := range r.tokens {
		r.step(i)
	}
	return r.outline
}

type reader struct {
	tokens   []string
	implicit string
	outline  Outline

	prefix string   // the package and a dot
	types  []string // the named types around the token
	blocks int      // braces open inside the innermost of them
	parens int

	// These describe the declaration being read.
	declared       string
	public, static bool
}

func (r *reader) at(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return ""
	}
	return r.tokens[i]
}

func (r *reader) step(i int) {
	switch token := r.tokens[i]; {
	case token == "(":
		r.parens++
	case token == ")":
		r.parens = max(r.parens-1, 0)
	case r.parens > 0:
	case token == "{" || token == "}" || token == ";":
		r.endDeclaration(token)
	case r.blocks == 0:
		r.member(i)
	}
}

func (r *reader) endDeclaration(token string) {
	switch {
	case token == "{" && r.declared != "" && len(r.types) < maxDepth:
		r.types = append(r.types, r.declared)
	case token == "{":
		r.blocks++
	case token == "}" && r.blocks > 0:
		r.blocks--
	case token == "}" && len(r.types) > 0:
		r.types = r.types[:len(r.types)-1]
	}
	r.declared, r.public, r.static = "", false, false
}

func (r *reader) member(i int) {
	switch r.tokens[i] {
	case "package":
		var name string
		for i++; (isName(r.at(i)) || r.at(i) == ".") && r.at(i) != "package" && len(name) < maxName; i++ {
			name += r.at(i)
		}
		if !slices.Contains(strings.Split(name, "."), "") { // else the compiler refuses it
			r.prefix = name + "."
		}
	case "public":
		r.public = true
	case "static":
		r.static = true
	case "record":
		if next := r.at(i + 2); next == "(" || next == "<" {
			r.declare(i)
		}
	case "class", "interface", "enum":
		r.declare(i)
	case "main":
		if r.at(i-1) == "void" && r.at(i+1) == "(" {
			r.method(i + 2)
		}
	}
}

func (r *reader) declare(i int) {
	if r.at(i-1) == "." || !isName(r.at(i+1)) {
		return
	}
	r.declared = r.at(i + 1)
	if r.public && len(r.types) == 0 && r.outline.Public == "" {
		r.outline.Public = r.declared
	}
}

// method weighs a method called main whose parameters begin at token i.
func (r *reader) method(i int) {
	const longestParameter = 32
	var isString, isArray, several bool
	end := i
	for ; r.at(end) != ")" && end < i+longestParameter; end++ {
		isString = isString || r.at(end) == "String"
		isArray = isArray || r.at(end) == "[" || r.at(end) == "." && r.at(end+1) == "."
		several = several || r.at(end) == ","
	}
	takesArguments := isString && isArray && !several
	if !takesArguments && end != i {
		return
	}
	found := Main{Class: r.prefix + strings.Join(r.types, "$"), Rank: rankFound}
	if len(r.types) == 0 {
		found.Class = r.implicit
	}
	for rank, applies := range map[int]bool{
		rankTakesArguments: takesArguments,
		rankStatic:         r.static,
		rankTopLevel:       len(r.types) <= 1,
		rankPublicClass:    len(r.types) > 0 && r.types[0] == r.outline.Public,
	} {
		if applies {
			found.Rank |= rank
		}
	}
	if found.Rank > r.outline.Main.Rank {
		r.outline.Main = found
	}
}

func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return len(token) <= maxName && inWord(first)
}

func inWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.L, unicode.Nd, unicode.M, unicode.Sc)
}
