package authoring

import (
	"strings"
	"unicode"

	"sparkler/exercises"
)

// The house rules are among a Document's settings: a list of names under a key
// such as forbid_calls, and the penalty.
const penaltyKey = "rule_penalty"

func (d Document) setRules(rules *exercises.Rules) {
	if rules == nil {
		return
	}
	d.Settings[penaltyKey] = number(rules.Penalty)
	for side, list := range rules.Sides() {
		for _, kind := range exercises.RuleKinds {
			if names := *list.Of(kind); len(names) > 0 {
				d.Settings[side+"_"+kind] = strings.Join(names, ", ")
			}
		}
	}
}

// rules returns the value of the format's key "rules".
func (d Document) rules() mapping {
	rules := mapping{}
	if penalty := strings.TrimSpace(d.Settings[penaltyKey]); penalty != "" {
		rules["penalty"] = penalty
	}
	for side := range new(exercises.Rules).Sides() {
		lists := mapping{}
		for _, kind := range exercises.RuleKinds {
			lists[kind] = strings.FieldsFunc(d.Settings[side+"_"+kind], func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		}
		rules[side] = lists
	}
	return rules
}
