package exercises

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// DefaultRulePenalty makes a broken rule cost the whole score.
const DefaultRulePenalty = 100

const maxRulesOfAKind = 100

// Rules are an exercise's house rules. Students see all of them.
type Rules struct {
	Forbid  RuleList `json:"forbid,omitzero"`
	Require RuleList `json:"require,omitzero"`
	// Penalty is the percentage of the score that is lost if any rule is broken.
	Penalty float64 `json:"penalty"`
}

// RuleList names things that a program may contain, by kind.
type RuleList struct {
	Calls      []string `json:"calls,omitempty"`
	Imports    []string `json:"imports,omitempty"`
	Constructs []string `json:"constructs,omitempty"`
	Words      []string `json:"words,omitempty"`
}

// The kinds of rule, which are the keys under forbid and require.
const (
	RuleCalls      = "calls"
	RuleImports    = "imports"
	RuleConstructs = "constructs"
	RuleWords      = "words"
)

// RuleKinds lists the kinds in the order in which they are shown.
var RuleKinds = []string{RuleCalls, RuleImports, RuleConstructs, RuleWords}

// Of returns the list of one of the RuleKinds.
func (l *RuleList) Of(kind string) *[]string {
	return map[string]*[]string{RuleCalls: &l.Calls, RuleImports: &l.Imports, RuleConstructs: &l.Constructs, RuleWords: &l.Words}[kind]
}

// Sides returns both lists, by their keys.
func (r *Rules) Sides() map[string]*RuleList {
	return map[string]*RuleList{"forbid": &r.Forbid, "require": &r.Require}
}

var ruleSides = []string{"forbid", "require"}

// HouseRule is a single rule.
type HouseRule struct {
	Required   bool
	Kind, Name string
}

// All lists the rules, the forbidding ones first. r may be nil.
func (r *Rules) All() (all []HouseRule) {
	if r == nil {
		return nil
	}
	for _, side := range ruleSides {
		for _, kind := range RuleKinds {
			for _, name := range *r.Sides()[side].Of(kind) {
				all = append(all, HouseRule{Required: side == "require", Kind: kind, Name: name})
			}
		}
	}
	return all
}

// String words the rule for a student, with code between backticks.
func (r HouseRule) String() string {
	verb, object := "use", "`"+r.Name+"`"
	switch r.Kind {
	case RuleCalls:
		verb = "call"
	case RuleImports:
		verb = "import"
	case RuleConstructs:
		verb, object = constructs[r.Name].verb, constructs[r.Name].object
	}
	if r.Required {
		return "You must " + verb + " " + object + "."
	}
	return "Do not " + verb + " " + object + "."
}

type construct struct{ verb, object, languages string }

const everyLanguage = "python javascript java cpp c go rust"

var constructs = map[string]construct{
	"loop":          {"use", "a loop", everyLanguage},
	"for":           {"use", "a `for` loop", everyLanguage},
	"while":         {"use", "a `while` loop", "python javascript java cpp c rust"},
	"if":            {"use", "`if`", everyLanguage},
	"switch":        {"use", "`switch` or `match`", everyLanguage},
	"break":         {"use", "`break`", everyLanguage},
	"continue":      {"use", "`continue`", everyLanguage},
	"goto":          {"use", "`goto`", "cpp c go"},
	"try":           {"use", "`try`", "python javascript java cpp"},
	"recursion":     {"use", "recursion", everyLanguage},
	"function":      {"define", "a function of your own", everyLanguage},
	"class":         {"define", "a class or struct of your own", everyLanguage},
	"lambda":        {"use", "an anonymous function", "python javascript java cpp go rust"},
	"comprehension": {"use", "a comprehension", "python"},
}

// Constructs lists, in order, the constructs that rules can name in a language.
func Constructs(language string) (names []string) {
	for name, c := range constructs {
		if slices.Contains(strings.Fields(c.languages), language) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

var ruleNames = map[string]struct {
	pattern *regexp.Regexp
	example string
}{
	RuleCalls:   {regexp.MustCompile(`^[\pL_$][\pL\pN_$]*((\.|::)[\pL_$][\pL\pN_$]*)*$`), "sorted or Math.max, with no parentheses"},
	RuleImports: {regexp.MustCompile(`^[\pL_$@][\pL\pN_$./:+-]*$`), "math, java.util.Arrays or string.h, with no quotes or brackets"},
	RuleWords:   {regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`), "global or ArrayList"},
}

func (f *fields) rules(language string) *Rules {
	if !f.filled("rules") {
		return nil
	}
	all := f.fields(f.values["rules"], "rules", []string{"forbid", "require", "penalty"})
	if all == nil {
		return nil
	}
	rules := &Rules{Penalty: all.number("penalty", scoreRange, DefaultRulePenalty)}
	for _, side := range ruleSides {
		if !all.filled(side) {
			continue
		}
		kinds := f.fields(all.values[side], side, RuleKinds)
		if kinds == nil {
			continue
		}
		for _, kind := range RuleKinds {
			list := rules.Sides()[side].Of(kind)
			for _, item := range kinds.oneOrMore(kind, maxRulesOfAKind) {
				name, ok := f.scalar(resolve(item), "a rule")
				name = strings.TrimSpace(name)
				switch fault := ruleFault(language, kind, name); {
				case !ok || slices.Contains(*list, name):
				case fault != "":
					f.report(f.manifest, item.Line, "%s", fault)
				case side == "require" && slices.Contains(*rules.Forbid.Of(kind), name):
					f.report(f.manifest, item.Line, "%s is both forbidden and required", quote(name))
				default:
					*list = append(*list, name)
				}
			}
		}
	}
	if len(rules.All()) == 0 {
		return nil
	}
	return rules
}

// oneOrMore takes a single value for a list of one.
func (f *fields) oneOrMore(kind string, limit int) []*yaml.Node {
	if f.filled(kind) && f.values[kind].Kind == yaml.ScalarNode {
		return []*yaml.Node{f.values[kind]}
	}
	return f.items(kind, limit)
}

// ruleFault says what is wrong with a rule, if anything.
func ruleFault(language, kind, name string) string {
	known := Constructs(language)
	switch {
	case language == "":
		// That is reported already.
	case len(known) == 0 && (kind == RuleImports || kind == RuleConstructs):
		return fmt.Sprintf("rules on %s are not possible in %s; use calls or words", kind, language)
	case kind != RuleConstructs && (len(name) > maxLabelLength || !ruleNames[kind].pattern.MatchString(name)):
		return fmt.Sprintf("%s takes names such as %s; %s is not one", kind, ruleNames[kind].example, quote(name))
	case kind == RuleCalls && slices.Contains(known, name) && strings.Contains("loop for while if recursion", name):
		return fmt.Sprintf("%s is not a function; put it under constructs", quote(name))
	case kind == RuleConstructs && !slices.Contains(known, name):
		if guess, ok := guessKey(name, known); ok && constructs[name].verb == "" {
			return fmt.Sprintf("unknown construct %s; did you mean %q?", quote(name), guess)
		}
		return fmt.Sprintf("%s has no construct %s; choose among %s", language, quote(name), strings.Join(known, ", "))
	}
	return ""
}

func (m *manifestWriter) rules(r *Rules) {
	if len(r.All()) == 0 {
		return
	}
	m.WriteString("rules:\n")
	for _, side := range ruleSides {
		heading := "  " + side + ":\n"
		for _, kind := range RuleKinds {
			var names []string
			for _, name := range *r.Sides()[side].Of(kind) {
				names = append(names, yamlText(name))
			}
			if len(names) > 0 {
				m.WriteString(heading + "    " + kind + ": [" + strings.Join(names, ", ") + "]\n")
				heading = ""
			}
		}
	}
	m.number("  penalty", r.Penalty, DefaultRulePenalty)
}
