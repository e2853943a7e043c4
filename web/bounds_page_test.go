package web_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// statedLimit is a row of docs/limits.md.
type statedLimit struct {
	heading, what, figures, tests string
}

func statedLimits(t *testing.T) (rows []statedLimit) {
	t.Helper()
	var heading string
	for line := range strings.Lines(readFile(t, "../docs/limits.md")) {
		if title, ok := strings.CutPrefix(line, "## "); ok {
			heading = strings.TrimSpace(title)
		}
		cells := strings.Split(strings.ReplaceAll(line, `\|`, ""), "|")
		if last := len(cells) - 2; last >= 3 && !slices.Contains([]string{"---", " Test "}, cells[last]) {
			rows = append(rows, statedLimit{heading, cells[1], strings.Join(cells[2:last], "|"), cells[last]})
		}
	}
	return rows
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var (
	figure = regexp.MustCompile(`\d+(,\d{3})*`)
	// namedTest is a Go test with its package, or a file of the browser's tests.
	namedTest = regexp.MustCompile("`([\\w/]+)\\.((?:Test|Fuzz)\\w+)`|`(static/[\\w/]+\\.test\\.ts)`")
)

// stated returns a figure, counted from 1, of the first row under a heading whose first cell holds what.
func stated(t *testing.T, rows []statedLimit, heading, what string, nth int) int {
	t.Helper()
	for _, row := range rows {
		if figures := figure.FindAllString(row.figures, -1); row.heading == heading && strings.Contains(row.what, what) && nth <= len(figures) {
			n, _ := strconv.Atoi(strings.ReplaceAll(figures[nth-1], ",", ""))
			return n
		}
	}
	t.Fatalf("docs/limits.md has no figure %d for %q under %q", nth, what, heading)
	return 0
}

func TestTheTestsThatTheDocsNameExist(t *testing.T) {
	for _, row := range statedLimits(t) {
		if !namedTest.MatchString(row.tests) && !strings.HasPrefix(row.tests, " None") {
			t.Errorf("docs/limits.md, %s:%s has no last cell with its test, as `folder/package.TestName`, or with None", row.heading, row.what)
		}
	}
	for _, named := range namedTest.FindAllStringSubmatch(readFile(t, "../docs/limits.md")+readFile(t, "../docs/isolation.md"), -1) {
		if named[3] != "" {
			readFile(t, "../"+named[3])
			continue
		}
		files, _ := filepath.Glob("../" + named[1] + "/*_test.go")
		if !slices.ContainsFunc(files, func(file string) bool { return strings.Contains(readFile(t, file), "\nfunc "+named[2]+"(") }) {
			t.Errorf("the docs name %s, which does not exist", named[0])
		}
	}
}
