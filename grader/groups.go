package grader

import (
	"cmp"
	"math"
	"slices"

	"sparkler/exercises"
)

// GroupResult is one group of a Result.
type GroupResult struct {
	Name string `json:"name"`
	// Group names the group that this one is in.
	Group        string            `json:"group,omitempty"`
	Scoring      exercises.Scoring `json:"scoring"`
	Points       float64           `json:"points"`
	EarnedPoints float64           `json:"earned_points"`
	Passed       bool              `json:"passed"`
	// Needs names a group that this one requires, and that did not pass.
	Needs string `json:"needs,omitempty"`
}

// groupTree has a node for each test, by its place in the job, then one for each group, and then the root.
type groupTree struct {
	nodes  []groupNode
	byName map[string]int
}

type groupNode struct {
	exercises.Group
	parent  int
	members []int
}

// newGroupTree takes a name that no earlier group has for the root's, so that the tree has no cycle.
func newGroupTree(groups []exercises.Group, tests int, groupOf func(test int) string) groupTree {
	g := groupTree{nodes: make([]groupNode, tests+len(groups)+1), byName: map[string]int{}}
	find := func(name string) int {
		if node, found := g.byName[name]; found {
			return node
		}
		return g.root()
	}
	for i, group := range groups {
		g.nodes[tests+i] = groupNode{Group: group, parent: find(group.Group)}
		g.byName[group.Name] = tests + i
	}
	// A group becomes a member with its first test. Among the visible tests alone, it may have none.
	for test := range tests {
		g.nodes[test].parent = find(groupOf(test))
		for node, isNew := test, true; isNew && node != g.root(); node = g.nodes[node].parent {
			parent := &g.nodes[g.nodes[node].parent]
			isNew, parent.members = len(parent.members) == 0, append(parent.members, node)
		}
	}
	return g
}

func (g groupTree) root() int { return len(g.nodes) - 1 }

// standing is a tree with the results so far, of which those with no verdict are still to come.
type standing struct {
	groupTree
	results []TestResult
	known   map[int]bool
}

// lost reports whether a test or a group can no longer pass.
func (s standing) lost(node int) bool {
	if node < len(s.results) {
		return s.results[node].Verdict != "" && s.results[node].Verdict != Passed
	}
	if lost, known := s.known[node]; known {
		return lost
	}
	s.known[node] = false // for groups that require each other
	n := s.nodes[node]
	lost := slices.ContainsFunc(n.members, s.lost)
	if n.Scoring == exercises.ScoreMax {
		lost = lost && !slices.ContainsFunc(n.members, func(member int) bool { return !s.lost(member) })
	}
	s.known[node] = lost || s.needs(node) != ""
	return s.known[node]
}

// needs returns a group that this one requires and that is lost, or "".
func (s standing) needs(node int) string {
	for _, name := range s.nodes[node].Requires {
		if required, found := s.byName[name]; found && s.lost(required) {
			return name
		}
	}
	return ""
}

// skips reports whether a group that holds the test has stopped, or lacks what it requires.
func (g groupTree) skips(test int, results []TestResult) bool {
	s := standing{g, results, map[int]bool{}}
	for member := test; member != g.root(); member = g.nodes[member].parent {
		group := g.nodes[member].parent
		failed := func(other int) bool { return other != member && s.lost(other) }
		if s.needs(group) != "" || g.nodes[group].StopOnFailure && slices.ContainsFunc(g.nodes[group].members, failed) {
			return true
		}
	}
	return false
}

// score returns what a test or a group earned and what it is worth, and notes that of each group in scored.
func (s standing) score(node int, scored map[int]GroupResult) (earned, worth float64) {
	if node < len(s.results) {
		return s.results[node].EarnedPoints, s.results[node].Points
	}
	n := s.nodes[node]
	for i, member := range n.members {
		switch e, w := s.score(member, scored); {
		case n.Scoring == exercises.ScoreMin && i > 0:
			earned, worth = min(earned, e), min(worth, w)
		case n.Scoring == exercises.ScoreMax:
			earned, worth = max(earned, e), max(worth, w)
		default:
			earned, worth = earned+e, worth+w
		}
	}
	switch {
	case n.Points > 0 && worth > 0:
		earned, worth = n.Points*(earned/worth), n.Points
	case n.Points > 0 && s.lost(node):
		worth = n.Points
	case n.Points > 0:
		earned, worth = n.Points, n.Points
	case n.Scoring == exercises.ScoreAverage:
		earned, worth = earned/float64(len(n.members)), worth/float64(len(n.members))
	}
	if s.needs(node) != "" || n.Scoring == exercises.ScoreAll && s.lost(node) {
		earned = 0
	}
	scored[node] = GroupResult{
		Name: n.Name, Group: n.Group.Group, Scoring: cmp.Or(n.Scoring, exercises.ScoreSum),
		Points: math.Round(worth*1e6) / 1e6, EarnedPoints: math.Round(earned*1e6) / 1e6, Passed: !s.lost(node), Needs: s.needs(node),
	}
	return earned, worth
}

// scoreGroups returns the groups that have tests, and the points of the whole.
func scoreGroups(groups []exercises.Group, tests []TestResult) (results []GroupResult, earned, worth float64) {
	tree, scored := newGroupTree(groups, len(tests), func(i int) string { return tests[i].Group }), map[int]GroupResult{}
	earned, worth = standing{tree, tests, map[int]bool{}}.score(tree.root(), scored)
	for i := range groups {
		if group, hasTests := scored[len(tests)+i]; hasTests {
			results = append(results, group)
		}
	}
	return results, earned, worth
}
