// Package rules holds a program to an exercise's house rules. It reads tokens and
// runs nothing. This is teaching and not security: a determined student can
// disguise a call.
package rules

import (
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/grader/tokens"
)

// maxPlaces is how many places are named for one rule.
const maxPlaces = 3

// Breach is a broken rule. One that asks for something missing has no place.
type Breach struct {
	// Rule is worded for the student, with code between backticks.
	Rule   string `json:"rule"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// Source is a file of the program.
type Source struct {
	Name   string
	Tokens []tokens.Token
}

// Check returns the rules that a program breaks, in their order.
func Check(language string, rules []exercises.HouseRule, sources []Source) (broken []Breach) {
	p := &program{defined: map[string][]*function{}, owners: map[string]bool{}}
	for _, source := range sources {
		f := read(language, source)
		p.files = append(p.files, f)
		for _, fn := range f.functions {
			p.defined[fn.name] = append(p.defined[fn.name], fn)
		}
		for i := range f.tokens {
			if f.isKeyword(i, "class", "struct", "namespace", "mod") && f.isName(i+1) {
				p.owners[f.tokens[i+1].Text] = true
			}
		}
	}
	for _, rule := range rules {
		var places []Breach
		find := p.finder(rule)
		for _, f := range p.files {
			for _, at := range find(f) {
				t := f.tokens[at]
				place := Breach{Rule: rule.String(), File: f.name, Line: t.Line, Column: t.Column}
				sameLine := func(b Breach) bool { return b.File == place.File && b.Line == place.Line }
				if len(places) < maxPlaces && !slices.ContainsFunc(places, sameLine) {
					places = append(places, place)
				}
			}
		}
		if !rule.Required {
			broken = append(broken, places...)
		} else if len(places) == 0 {
			broken = append(broken, Breach{Rule: rule.String()})
		}
	}
	return broken
}

type program struct {
	files   []*file
	defined map[string][]*function
	// owners are the names of the program's own classes and namespaces.
	owners map[string]bool
}

// finder returns what finds the tokens of a file at which the thing that a rule
// names occurs. Where tokens cannot tell, the student gets the benefit of the doubt.
func (p *program) finder(rule exercises.HouseRule) func(*file) []int {
	if rule.Kind != exercises.RuleConstructs || rule.Name != "recursion" {
		return func(f *file) []int { return p.find(f, rule) }
	}
	in, at := p.recursion(rule.Required)
	return func(f *file) []int {
		if f != in {
			return nil
		}
		return []int{at}
	}
}

func (p *program) find(f *file, rule exercises.HouseRule) (found []int) {
	switch rule.Kind {
	case exercises.RuleImports:
		return f.importsOf(rule.Name)
	case exercises.RuleCalls:
		name := strings.TrimPrefix(dotted(rule.Name), "std.")
		for _, c := range f.calls {
			// Whoever may not call sort may still write one.
			if f.means(c, name) && (rule.Required || !p.callsOwn(f, c)) {
				found = append(found, c.at)
			}
		}
	case exercises.RuleWords:
		for i, t := range f.tokens {
			if t.Text == rule.Name {
				found = append(found, i)
			}
		}
	default:
		for i := range f.tokens {
			if f.isConstruct(rule.Name, i) {
				found = append(found, i)
			}
		}
	}
	return found
}

// dotted writes a name with dots between its parts, whatever the language puts there.
var dotted = strings.NewReplacer("::", ".", "/", ".").Replace
