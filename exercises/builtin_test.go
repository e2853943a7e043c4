package exercises

import (
	"slices"
	"strings"
	"testing"
)

func TestTheBuiltInCourseIsWhole(t *testing.T) {
	all, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "exercises", len(all), 15)
	equal(t, "the first three", ids(all[:3]), "sum-of-two cinema-tickets fibonacci")
	onDisk, err := LoadAll("course")
	equal(t, "error", err, nil)
	equal(t, "every file is embedded", all, onDisk)

	perLanguage := map[string]int{}
	for _, e := range all {
		perLanguage[e.Language]++
		t.Run(e.ID, func(t *testing.T) {
			for what, has := range map[string]bool{
				"two or three hints":            len(e.Hints) == 2 || len(e.Hints) == 3,
				"a visible test":                slices.ContainsFunc(e.Tests, func(t Test) bool { return !t.Hidden }),
				"a hidden test":                 slices.ContainsFunc(e.Tests, func(t Test) bool { return t.Hidden }),
				"a solution":                    hasFile(e.Solution, e.Main) && !slices.Equal(e.Starter, e.Solution),
				"input and output":              strings.Contains(e.Description, "## Input") && strings.Contains(e.Description, "## Output"),
				"its first test as the example": !e.Tests[0].Hidden && strings.Contains(e.Description, e.Tests[0].ExpectedOutput+"```"),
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
