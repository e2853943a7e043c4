package sandbox_test

import (
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/sandbox"
)

// FuzzResolve holds that a file request names nothing outside the workspace and /tmp.
func FuzzResolve(f *testing.F) {
	for _, name := range []string{"a/../../tmp/b", "/workspace/../etc", "/tmpfile", "//workspace/.", "../workspace2"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		got, err := sandbox.Resolve(name)
		if parts := strings.Split(got, "/"); err == nil && (parts[0] != "" || parts[1] != "workspace" && parts[1] != "tmp" || slices.Contains(parts, "..")) {
			t.Errorf("got %q", got)
		}
	})
}
