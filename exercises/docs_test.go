package exercises

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func reference(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../docs/exercise-format.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestTheExamplesInTheReferenceLoad(t *testing.T) {
	page := reference(t)
	files := contents{}
	// The line before an example names its file.
	for _, match := range regexp.MustCompile("`([\\w/]+\\.(?:yaml|json))`.*:\n\n```(?:yaml|json)\n((?s).*?)```").FindAllStringSubmatch(page, -1) {
		files[match[1]] = match[2]
	}
	equal(t, "examples", len(files), strings.Count(page, "```yaml")+strings.Count(page, "```json"))
	for _, name := range []string{"starter/app.py", "starter/shapes.py", "solution/app.py", "solution/shapes.py", "tests/many.in", "tests/many.out"} {
		files["shapes/"+name] = ""
	}
	found, err := LoadAll(files.write(t))
	equal(t, "error", err, nil)
	equal(t, "ids", ids(found), "double hello shapes")
}

func TestThePageOnKindsOfTestHasEveryKeyAndExamplesThatLoad(t *testing.T) {
	page, err := os.ReadFile("../docs/test-kinds.md")
	equal(t, "error", err, nil)
	files := contents{}
	for _, match := range regexp.MustCompile("`(\\w+\\.yaml)`:\n\n```yaml\n((?s).*?)```").FindAllStringSubmatch(string(page), -1) {
		files[match[1]] = match[2]
	}
	found, err := LoadAll(files.write(t))
	equal(t, "error", err, nil)
	equal(t, "examples", len(found), strings.Count(string(page), "```yaml"))
	for _, key := range slices.Concat(compareKeys, checkerKeys, groupKeys, labelKeys, strings.Fields(strings.Trim(fmt.Sprint(allRules), "[]"))) {
		if !strings.Contains(string(page), "`"+key+"`") {
			t.Errorf("%s is not described", key)
		}
	}
}

func TestTheReferenceHasEveryKey(t *testing.T) {
	page := reference(t)
	for _, key := range slices.Concat(exerciseKeys, testKeys) {
		if !strings.Contains(page, "\n| `"+key+"` |") {
			t.Errorf("no row for %s", key)
		}
	}
}

func TestALimitOutsideItsStatedRangeIsRefused(t *testing.T) {
	page, err := os.ReadFile("../docs/limits.md")
	equal(t, "error", err, nil)
	for _, key := range exerciseKeys {
		if !strings.HasSuffix(key, "_limit") {
			continue
		}
		row := regexp.MustCompile("\n\\| `" + key + "` \\| ([\\d.]+) to (\\d+) ").FindStringSubmatch(string(page))
		if row == nil {
			t.Fatalf("no range for %s", key)
		}
		least, _ := strconv.ParseFloat(row[1], 64)
		most, _ := strconv.ParseFloat(row[2], 64)
		step := min(least, 1)
		for value, taken := range map[float64]bool{least - step: false, least: true, most: true, most + step: false} {
			_, err := LoadFS(mapFS(map[string][]byte{"a/exercise.yaml": fmt.Appendf(nil, "%s%s: %g", minimal, key, value)}), "a")
			if taken && err != nil || !taken && !strings.Contains(fmt.Sprint(err), "from "+row[1]+" to "+row[2]) {
				t.Errorf("%s: %g: got %v, want the range to be %s to %s", key, value, err, row[1], row[2])
			}
		}
	}
}
