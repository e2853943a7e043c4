package exercises

import (
	"slices"
)

// Scoring says how a group's score follows from those of its members.
type Scoring string

// The ways of scoring. Empty means ScoreSum.
const (
	ScoreSum Scoring = "sum"
	// ScoreAll is the sum if every test passed, and otherwise nothing.
	ScoreAll     Scoring = "all"
	ScoreMin     Scoring = "min"
	ScoreMax     Scoring = "max"
	ScoreAverage Scoring = "average"
)

// Group scores tests together. Its members are the tests and the groups that name it.
type Group struct {
	Name string `json:"name"`
	// Group names the group that this one is a member of, which comes earlier in the list.
	Group   string  `json:"group,omitempty"`
	Scoring Scoring `json:"scoring,omitempty"`
	// Points, if not zero, scales the group to be worth that much. Otherwise it
	// is worth what it earns when all its members earn their points.
	Points float64 `json:"points,omitempty"`
	// StopOnFailure skips the remaining members once one has failed.
	StopOnFailure bool `json:"stop_on_failure,omitempty"`
	// Requires names earlier groups. Unless all their tests pass, this one is skipped and earns nothing.
	Requires []string `json:"requires,omitempty"`
}

const maxGroups = 200

var (
	groupKeys = []string{"name", "scoring", "points", "stop_on_failure", "requires", "group"}
	scorings  = []Scoring{ScoreSum, ScoreAll, ScoreMin, ScoreMax, ScoreAverage}
)

func (f *fields) groups() []Group {
	var groups []Group
	for _, item := range f.items("groups", maxGroups) {
		keys := f.fields(item, "a group", groupKeys)
		if keys == nil {
			continue
		}
		g := Group{
			Name: keys.label("name"), Group: keys.label("group"), Scoring: choice(keys, "scoring", scorings),
			Points: keys.number("points", pointsRange, 0), StopOnFailure: keys.boolean("stop_on_failure"),
			Requires: keys.texts("requires", maxGroups),
		}
		switch {
		case g.Name == "":
			keys.fail("name", "a group needs a name")
		case hasGroup(groups, g.Name):
			keys.fail("name", "two groups are named %s", quote(g.Name))
		case g.Group != "" && !hasGroup(groups, g.Group):
			keys.fail("group", "no group named %s comes before this one", quote(g.Group))
		}
		for _, name := range g.Requires {
			if !hasGroup(groups, name) {
				keys.fail("requires", "no group named %s comes before this one", quote(name))
			} else if slices.Contains(Lineage(groups, g.Group), name) {
				keys.fail("requires", "a group cannot require %s, which it is part of", quote(name))
			}
		}
		groups = append(groups, g)
	}
	return groups
}

func hasGroup(groups []Group, name string) bool {
	return slices.ContainsFunc(groups, func(g Group) bool { return g.Name == name })
}

// Lineage returns name and the names of the groups that hold it, innermost first.
func Lineage(groups []Group, name string) (names []string) {
	for _, g := range slices.Backward(groups) {
		if g.Name == name {
			names, name = append(names, name), g.Group
		}
	}
	return names
}

// checkGroups refuses a group without tests, whose points nobody could earn.
func (f *fields) checkGroups(groups []Group, tests []Test) {
	used := map[string]bool{}
	for _, t := range tests {
		for _, name := range Lineage(groups, t.Group) {
			used[name] = true
		}
	}
	for _, g := range groups {
		if !used[g.Name] {
			f.fail("groups", "group %s has no tests; name it in the group key of each of them", quote(g.Name))
		}
	}
}

func (m *manifestWriter) groups(groups []Group) {
	if len(groups) > 0 {
		m.WriteString("groups:\n")
	}
	for _, g := range groups {
		var keys inline
		keys.text("name", g.Name)
		keys.text("group", g.Group)
		keys.text("scoring", string(g.Scoring))
		keys.number("points", g.Points)
		keys.flag("stop_on_failure", g.StopOnFailure)
		keys.list("requires", g.Requires)
		m.WriteString("  - " + keys.String() + "\n")
	}
}
