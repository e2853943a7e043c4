package piston

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"sparkler/classroom"
	"sparkler/exercises"
)

// FuzzJob holds that a body is refused as the caller's fault, or gives bounded limits and files within the working folder.
func FuzzJob(f *testing.F) {
	f.Add(`{"files":[{"name":"./a","content":"x"},{"content":"78","encoding":"hex"},{"name":"d/e","content":"eA==","encoding":"base64"}],"run_timeout":1e-9,"run_memory_limit":-1}`)
	f.Add(`{"files":[{"name":"../a","content":""}],"run_cpu_time":1e300}`)
	f.Fuzz(func(t *testing.T, body string) {
		var j job
		if json.Unmarshal([]byte(body), &j) != nil {
			return
		}
		if l, err := limits("run", runTime, j.RunTimeout, j.RunCPU, j.RunMemory); err == nil && (min(l.CPU, l.Wall) <= 0 || max(l.CPU, l.Wall) > maxTime || l.Memory < minMemory) {
			t.Errorf("got the limits %+v", l)
		}
		p, err := j.program("c")
		if err != nil {
			if classroom.CodeOf(err) != classroom.Invalid {
				t.Errorf("got %v, want the caller's fault", err)
			}
		} else if !slices.ContainsFunc(p.Files, func(f exercises.File) bool { return f.Name == p.Main }) ||
			slices.ContainsFunc(p.Files, func(f exercises.File) bool { return !filepath.IsLocal(f.Name) }) {
			t.Errorf("got %+v", p)
		}
	})
}
