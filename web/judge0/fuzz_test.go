package judge0

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// FuzzSubmission holds that a body is refused by field, or gives limits within Judge0's and files within the working folder.
func FuzzSubmission(f *testing.F) {
	f.Add(`{"language_id":"1","source_code":"eA==","cpu_time_limit":"1e-9","memory_limit":2048.5,"command_line_arguments":"a 'b c'","redirect_stderr_to_stdout":true}`, true)
	f.Add(`{"language_id":1,"source_code":"x","wall_time_limit":"Inf","additional_files":"UEsFBgAAAAAAAAAAAAAAAAAAAAAAAA=="}`, false)
	f.Fuzz(func(t *testing.T, body string, encoded bool) {
		var fields map[string]any
		if json.Unmarshal([]byte(body), &fields) != nil {
			return
		}
		r, faults := parse(fields, encoded, map[int]language{1: {own: "python", file: "script.py"}})
		if (r == nil) == (faults == nil) {
			t.Fatalf("got %+v and %v, want one of them", r, faults)
		} else if r == nil {
			return
		}
		staged, _ := r.staged()
		if l := staged.Program.Limits; l.CPU <= 0 || l.CPU > 20*time.Second || l.Wall <= 0 || l.Wall > 20*time.Second || l.Memory <= 0 || l.Memory > 512000<<10 || l.Output > 4<<20 {
			t.Errorf("got the limits %+v", l)
		}
		for _, file := range staged.Beside {
			if !filepath.IsLocal(file.Path) {
				t.Errorf("got the file %q", file.Path)
			}
		}
	})
}

// FuzzWords holds that words, once quoted, split into themselves.
func FuzzWords(f *testing.F) {
	f.Add(`a\ b "c\"d\e" '' $HOME`)
	f.Fuzz(func(t *testing.T, text string) {
		words, err := splitWords(text)
		if err != nil {
			return
		}
		var quoted string
		for _, word := range words {
			quoted += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		if again, err := splitWords(quoted); err != nil || !slices.Equal(again, words) {
			t.Errorf("got %q and %v, want %q", again, err, words)
		}
	})
}
