package exercises

import (
	"fmt"
	"testing"
)

func withDriver(readOnly string) contents {
	return contents{
		"x/exercise.yaml":   "language: python\ntest_cases: [{expected_output: 1}]\nread_only: " + readOnly,
		"x/starter/main.py": "driver", "x/starter/lib/a.txt": "given", "x/starter/work.py": "todo",
		"x/solution/main.py": "driver", "x/solution/work.py": "done",
	}
}

func TestReadOnlyFilesAreLaidOverAnAnswer(t *testing.T) {
	e := withDriver("[main.py, lib/a.txt, main.py]").load(t, "x")
	equal(t, "names", fmt.Sprint(e.ReadOnly), "[lib/a.txt main.py]")
	equal(t, "the file for nameless code", e.AnswerFile(), "work.py")
	sent := []File{{"Main.py", "forged"}, {"lib", "in the way"}, {"library.py", "own"}, {"work.py", "own"}}
	equal(t, "files", fmt.Sprint(e.WithReadOnly(sent)), "[{library.py own} {work.py own} {lib/a.txt given} {main.py driver}]")
	roundTrip(t, e)
}

func TestReadOnlyIsCheckedAgainstThePrograms(t *testing.T) {
	for value, want := range map[string]string{
		"[man.py]":  `:3: read_only has "man.py", but the starter has no such file; did you mean "main.py"?`,
		"[work.py]": `:3: "work.py" is read-only, but the solution changes it`,
		"main.py":   ":3: read_only must be a list",
	} {
		_, err := Load(withDriver(value).write(t) + "/x")
		wantProblems(t, err, want)
	}
	_, err := Load(contents{"x.yaml": minimal + "read_only: [main.py]\n"}.write(t) + "/x.yaml")
	wantProblems(t, err, "leave one for students")
}
