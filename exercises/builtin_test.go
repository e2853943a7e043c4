package exercises

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func TestTheBuiltInCourseIsWhole(t *testing.T) {
	all, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "exercises", len(all), 23)
	equal(t, "the first three", ids(all[:3]), "sum-of-two cinema-tickets fibonacci")
	onDisk, err := LoadAll("course")
	equal(t, "error", err, nil)
	equal(t, "every file is embedded", all, onDisk)

	perLanguage := map[string]int{}
	for _, e := range all {
		perLanguage[e.Language]++
		t.Run(e.ID, func(t *testing.T) {
			prints := e.Tests[0].ExpectedOutput != ""
			for what, has := range map[string]bool{
				"two or three hints":            len(e.Hints) == 2 || len(e.Hints) == 3,
				"a visible test":                slices.ContainsFunc(e.Tests, func(t Test) bool { return !t.Hidden }),
				"a hidden test":                 slices.ContainsFunc(e.Tests, func(t Test) bool { return t.Hidden }),
				"a solution":                    hasFile(e.Solution, e.Main) && !slices.Equal(e.Starter, e.Solution),
				"an example":                    strings.Contains(e.Description, "## Example"),
				"every unit test case listed":   !e.HasUnlistedCases(),
				"input and output":              !prints || strings.Contains(e.Description, "## Input") && strings.Contains(e.Description, "## Output"),
				"its first test as the example": !e.Tests[0].Hidden && (!prints || strings.Contains(e.Description, e.Tests[0].ExpectedOutput+"```")),
			} {
				if !has {
					t.Errorf("lacks %s", what)
				}
			}
			roundTrip(t, e)
		})
	}
	// Few hosts have Go and Rust, and the course must not warn of their absence.
	for _, id := range []string{"python", "javascript", "java", "cpp", "c"} {
		if perLanguage[id] < 2 {
			t.Errorf("got %d exercises in %s, want at least 2", perLanguage[id], id)
		}
	}
}

func TestTheBuiltInCourseShowsEveryKindOfTest(t *testing.T) {
	all, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	shown := map[string]bool{}
	for _, e := range all {
		for _, test := range e.Tests {
			c, call := e.CompareOf(test), cmp.Or(test.Call, &Call{})
			shown[string(c.Rule)] = true
			for kind, has := range map[string]bool{
				"ignore_case": c.IgnoreCase, "any_order": c.AnyOrder, "tolerance": c.HasTolerance(),
				"args": test.Args != nil, "files": test.Files != nil, "expected_files": test.ExpectedFiles != nil,
				"script": test.Script != "", "command": test.Command != "", "unit": test.Unit != nil, "cell": test.Cell != nil,
				"returns": call.Returns != "", "raises": call.Raises != "", "leaves": call.Leaves != "",
				"per_student": test.IsGenerated() && test.Generator.PerStudent, "group": test.Group != "", "wrong": e.Wrong != nil,
			} {
				shown[kind] = shown[kind] || has
			}
		}
	}
	for _, rule := range []Rule{RuleDefault, RuleExact, RuleTokens, RulePattern, RuleContains, RuleChecker, RuleInteractor} {
		if !shown[string(rule)] {
			t.Errorf("no exercise shows the rule %s", rule)
		}
	}
	for kind, has := range shown {
		if !has {
			t.Errorf("no exercise shows %s", kind)
		}
	}
}
