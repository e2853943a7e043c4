package grader_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"sparkler/grader"
	"sparkler/grader/gradertest"
)

func TestAResultKeepsOnlySoMuchText(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "c")
	grade := func(language, code string, want grader.Verdict) grader.Result {
		return expect(t, g, answering(loadFolder(t, sources{"exercise.yaml": "language: " + language + "\ntest_cases: [{expected_output: a}]\n"}), code), want)
	}
	near := func(what, got string, want int) {
		if len(got) > want+100 || len(got) < want-100 {
			t.Errorf("%s: got %d bytes, want %d and a note", what, len(got), want)
		}
	}
	printed := grade("python", "print('<' + 'x' * (17 << 10) + '>')", wrong).Tests[0].ActualOutput
	near("output", printed, 16<<10)
	equal(t, "its ends", strings.HasPrefix(printed, "<") && strings.HasSuffix(printed, ">\n"), true)

	result := grade("c", strings.Repeat("#warning "+strings.Repeat("x", 400)+"\n", 50)+"#error last\n", grader.CompileError)
	near("the compiler's output", result.CompileOutput, 32<<10)
	equal(t, "diagnostics", len(result.Diagnostics), 20)
}

func TestLargePlotsAndTablesAreCutDown(t *testing.T) {
	if testing.Short() {
		t.Skip("SKIPPED: large plots and tables are tried by make test-all")
	}
	t.Parallel()
	program := script("python", `import numpy, pandas, matplotlib.pyplot as plt
plt.figure(figsize=(17, 1), dpi=100).text(0.5, 0.5, 'wide'); plt.show()
plt.figure(figsize=(4, 4), dpi=100).figimage(numpy.random.rand(400, 400, 3)); plt.show()
for shape in (61, 1), (1, 31): str(pandas.DataFrame(numpy.zeros(shape)))
for text in 'x' * 81, 'later': str(pandas.DataFrame([[text] * 30] * 60)); str(pandas.DataFrame([['x' * 81] * 30] * 60))`)
	program.Pictures = true
	ran := must(gradertest.New(t).Run(t.Context(), t.Name(), program, ""))(t)
	if strings.Contains(ran.Stderr, "ModuleNotFoundError") {
		t.Skip("SKIPPED: pandas or matplotlib is not installed; run: sudo apt install python3-pandas python3-matplotlib")
	}
	messages := json.NewDecoder(strings.NewReader(regexp.MustCompile("\x1b]7770;..|\a").ReplaceAllString(ran.Stdout, "")))
	var tables []string
	var widths []int
	for messages.More() {
		var m struct {
			PNG   []byte
			Cells [][]string
		}
		if err := messages.Decode(&m); err != nil {
			t.Fatal(err)
		}
		if m.Cells != nil {
			tables = append(tables, fmt.Sprintf("%dx%d of %d", len(m.Cells)-1, len(m.Cells[0])-1, len([]rune(m.Cells[1][1]))))
			continue
		}
		widths = append(widths, must(png.DecodeConfig(bytes.NewReader(m.PNG)))(t).Width)
		equal(t, "a plot is within 300 KB", len(m.PNG) <= 300<<10, true)
	}
	if len(widths) != 2 || widths[0] > 1600 || widths[0] < 1590 || widths[1] >= 400 {
		t.Errorf("got plots %v wide, want 1,600 pixels and the noise scaled down; stderr: %s", widths, ran.Stderr)
	}
	// Two tables of 150 KB use the room up.
	equal(t, "tables", strings.Join(tables, ", "), "41x1 of 3, 1x21 of 3, 60x30 of 80, 60x30 of 80")
}
