package exercises

import (
	"fmt"
	"os"
	"regexp"
	"slices"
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

func TestTheReferenceHasEveryKeyAndRange(t *testing.T) {
	page := reference(t)
	for _, key := range slices.Concat(exerciseKeys, testKeys) {
		if !strings.Contains(page, "\n| `"+key+"` |") {
			t.Errorf("no row for %s", key)
		}
	}
	for key, q := range map[string]quantity{
		"time_limit": timeRange, "run_time_limit": runTimeRange, "memory_limit": memoryRange, "disk_limit": diskRange,
		"output_limit": outputRange, "source_limit": sourceRange, "process_limit": processRange,
	} {
		row := fmt.Sprintf("\\| `%s` \\| \\d+ \\| %s to %s ", key, formatNumber(q.min), formatNumber(q.max))
		if !regexp.MustCompile(row).MatchString(page) {
			t.Errorf("no row matches %s", row)
		}
	}
}
