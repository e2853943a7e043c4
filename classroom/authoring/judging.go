package authoring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sparkler/exercises"
)

// Program is a teacher's checker, interactor or labelled solution as it is typed.
type Program struct {
	Files []exercises.File `json:"files"`
	// Keys has those of the format, with spaces between the items of a list.
	Keys Keys `json:"keys"`
}

// Group is a group of tests as it is typed.
type Group struct {
	Keys     Keys     `json:"keys"`
	Requires []string `json:"requires,omitempty"`
}

// setJudging gives the document all that the exercise's tests may refer to.
func (d *Document) setJudging(e *exercises.Exercise) {
	d.Compare, d.Checker, d.Interactor = compareOf(e.Compare), checkerOf(e.Checker), checkerOf(e.Interactor)
	d.Support, d.UnitFiles = append([]exercises.File{}, e.Support...), append([]exercises.File{}, e.UnitFiles...)
	d.Settings["stack_limit"], d.Settings["optimize"] = amount(e.StackLimit), tick(e.Optimize)
	d.Groups, d.Wrong = []Group{}, []Program{}
	for _, g := range e.Groups {
		keys := Keys{"name": g.Name, "group": g.Group, "scoring": string(g.Scoring), "points": amount(g.Points), "stop_on_failure": tick(g.StopOnFailure)}
		d.Groups = append(d.Groups, Group{Keys: keys.filled(), Requires: g.Requires})
	}
	for _, l := range e.Wrong {
		keys := Keys{"name": l.Name, "language": l.Language, "main": l.Main, "expect": strings.Join(l.Expect, " "), "allow": strings.Join(l.Allow, " ")}
		if l.Score != nil {
			keys["min_score"], keys["max_score"] = number(l.Score.Min), number(l.Score.Max)
		}
		d.Wrong = append(d.Wrong, Program{Files: l.Files, Keys: keys.filled()})
	}
}

func compareOf(c *exercises.Compare) Keys {
	if c == nil {
		return nil
	}
	return Keys{
		"rule": string(c.Rule), "ignore_case": tick(c.IgnoreCase), "any_order": tick(c.AnyOrder),
		"absolute_tolerance": amount(c.AbsoluteTolerance), "relative_tolerance": amount(c.RelativeTolerance),
		"args": exercises.Test{Args: c.Args}.Arguments(),
	}.filled()
}

func checkerOf(c *exercises.Checker) *Program {
	if c == nil {
		return nil
	}
	keys := Keys{"language": c.Language, "main": c.Main, "time_limit": seconds(c.TimeLimit), "memory_limit": amount(c.MemoryLimit)}
	return &Program{Files: c.Files, Keys: keys.filled()}
}

func (f *folder) judging(d Document) {
	keys := mapping{}
	f.compare("Judging", keys, d.Compare)
	f.keys("Judging", "", keys)
	f.checker("checker", d.Checker)
	f.checker("interactor", d.Interactor)
	f.program("support", d.Support)
	if slices.ContainsFunc(d.Tests, func(t Test) bool { return t.Kind == kindUnit }) {
		f.program("tests", d.UnitFiles)
	}
	f.add("Groups", "groups:")
	for i, g := range d.Groups {
		keys := g.Keys.pick("name", "group", "scoring", "points", "stop_on_failure")
		keys["requires"] = g.Requires
		f.add(fmt.Sprintf("Group %d", i+1), "  - "+flow(keys))
	}
	f.add("Wrong solutions", "wrong:")
	for i, p := range d.Wrong {
		f.labelled(fmt.Sprintf("Wrong solution %d", i+1), p)
	}
}

// compare puts a way of comparing among keys, if one is typed.
func (f *folder) compare(place string, keys mapping, typed Keys) {
	if typed != nil {
		own := typed.pick("rule", "ignore_case", "any_order", "absolute_tolerance", "relative_tolerance")
		f.arguments(place, own, typed)
		keys["compare"] = own
	}
}

func (f *folder) arguments(place string, keys mapping, typed Keys) {
	if args, err := splitArguments(typed["args"]); err != nil {
		f.report(place, err.Error())
	} else if len(args) > 0 {
		keys["args"] = args
	}
}

func (f *folder) checker(key string, p *Program) {
	if p != nil {
		f.add(key, key+": "+flow(p.Keys.pick("language", "main", "time_limit", "memory_limit")))
		f.program(key, p.Files)
	}
}

func (f *folder) labelled(place string, p Program) {
	name := strings.TrimSpace(p.Keys["name"])
	dir := "wrong/" + name
	switch {
	case name == "" || strings.Contains(name, "/"):
		f.report(place, "give it a name, with no slash")
	case f.owners[dir] != "":
		f.report(place, fmt.Sprintf("another is named %.60q too", name))
	case len(p.Files) == 0:
		f.report(place, "it has no files")
	case f.checkFiles(place, []exercises.File{{Name: name}}):
		keys := p.Keys.pick("language", "main")
		keys["name"], keys["expect"], keys["allow"] = name, strings.Fields(p.Keys["expect"]), strings.Fields(p.Keys["allow"])
		if low, high := strings.TrimSpace(p.Keys["min_score"]), strings.TrimSpace(p.Keys["max_score"]); low+high != "" {
			keys["score"] = []string{cmp.Or(low, "0"), cmp.Or(high, "100")}
		}
		f.owners[dir] = place
		f.add(place, "  - "+flow(keys))
		f.program(dir, p.Files)
	}
}

// emptyGroups finds those whose points nobody could earn.
func (d Document) emptyGroups() (problems []Problem) {
	used := map[string]bool{}
	for _, t := range d.Tests {
		used[strings.TrimSpace(t.Keys["group"])] = true
	}
	for _, g := range d.Groups {
		used[strings.TrimSpace(g.Keys["group"])] = true
	}
	for i, g := range d.Groups {
		if name := strings.TrimSpace(g.Keys["name"]); name != "" && !used[name] {
			problems = append(problems, Problem{Place: fmt.Sprintf("Group %d", i+1), Message: "no test is in it; choose it under More in a test, or remove it"})
		}
	}
	return problems
}
