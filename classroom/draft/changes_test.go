package draft

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// awkwardUnits favours what codecs get wrong: line ends, escapes, and
// surrogates in and out of pairs.
var awkwardUnits = rapid.SliceOfN(rapid.OneOf(
	rapid.SampledFrom([]uint16{'a', '\n', '\r', 0, '"', '\\', 'u', '/', '\b', '\f', '\t', '<', 0x2028, 0xfffd, 0xd83d, 0xde00}),
	rapid.Uint16(),
), 0, 8)

func TestChangesApplyExactlyAsInCodeMirror(t *testing.T) {
	type replacement struct {
		From   int      `json:"from"`
		Length int      `json:"length"`
		Insert []uint16 `json:"insert"`
	}
	replacements := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) replacement {
		return replacement{
			From:   rapid.IntRange(0, 100).Draw(t, "from"),
			Length: rapid.IntRange(0, 6).Draw(t, "length"),
			Insert: append([]uint16{}, awkwardUnits.Draw(t, "insert")...),
		}
	}), 0, 4)
	starters := rapid.SliceOf(rapid.SampledFrom([]string{"x", "é", "😀", "👩‍👩‍👧", "\n", "\r\n", "\r"}))
	ask, answers := startCodeMirror(t)

	rapid.Check(t, func(t *rapid.T) {
		starter := strings.Join(starters.Draw(t, "starter"), "")
		steps := rapid.SliceOfN(replacements, 10, 40).Draw(t, "steps")
		if err := ask.Encode(map[string]any{"doc": starter, "steps": steps}); err != nil {
			t.Fatal(err)
		}
		var results []struct {
			Changes json.RawMessage
			Mapped  []int
			Text    Text
			Units   []uint16
		}
		if err := answers.Decode(&results); err != nil || len(results) != len(steps) {
			t.Fatalf("CodeMirror gave %d results for %d steps: %v", len(results), len(steps), err)
		}
		text := textOf(starter)
		for _, want := range results {
			changes, err := parseChanges(want.Changes)
			if err == nil {
				text, err = changes.apply(text)
			}
			if err != nil || !slices.Equal(text, want.Units) {
				t.Fatalf("after %s got %x, %v; want %x", want.Changes, []uint16(text), err, want.Units)
			}
			for position, moved := range want.Mapped {
				if got := changes.follow(position); got != moved {
					t.Fatalf("%s moves a cursor from %d to %d, want %d", want.Changes, position, got, moved)
				}
			}
			if !slices.Equal(want.Text, want.Units) {
				t.Fatalf("read JavaScript's string as %x, want %x", []uint16(want.Text), want.Units)
			}
		}
	})
}

func startCodeMirror(t *testing.T) (*json.Encoder, *json.Decoder) {
	t.Helper()
	if _, err := os.Stat("../../static/node_modules/@codemirror/state"); err != nil {
		t.Skip("SKIPPED: CodeMirror is not installed; run `make test`, or `npm ci` in static/")
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/codemirror.mjs")
	node.Stderr = os.Stderr
	stdin, err := node.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := node.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() }) // The test's context has killed it.
	return json.NewEncoder(stdin), json.NewDecoder(stdout)
}

func TestAnyTextSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Text(awkwardUnits.Draw(t, "text"))
		data, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		var got Text
		if err := json.Unmarshal(data, &got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s read back as %x, %v; want %x", data, []uint16(got), err, []uint16(want))
		}
		var plain string
		if err := json.Unmarshal(data, &plain); err != nil || plain != want.String() {
			t.Fatalf("encoding/json reads %s as %q, %v; want %q", data, plain, err, want.String())
		}
	})
}

func TestMalformedChangesAreNamed(t *testing.T) {
	for changes, want := range map[string]string{
		``:                      "must be an array",
		`null`:                  "must be an array",
		`{}`:                    "must be an array",
		`[-1]`:                  "whole number",
		`[1.5]`:                 "whole number",
		`["3"]`:                 "whole number",
		`[null]`:                "whole number",
		`[9223372036854775807]`: "whole number",
		`[1, []]`:               "section 2 of the changes: a replacement must start with a length",
		`[["a"]]`:               "whole number",
		`[[0, 7]]`:              "must be a JSON string",
		`[[0, null]]`:           "must be a JSON string",
		"[[0, \"\xff\"]]":       "UTF-8",
		`[[0, "one\ntwo"]]`:     "line break",
		`[[0, "one\u000atwo"]]`: "line break",
	} {
		if _, err := parseChanges(json.RawMessage(changes)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("parseChanges(%s) = %v, want an error with %q", changes, err, want)
		}
	}
}
