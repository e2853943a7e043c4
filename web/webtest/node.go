package webtest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Node runs a test file of the browser code, named by its path within static.
// The file finds given as JSON in the environment variable GIVEN.
func Node(t *testing.T, suite string, given any) {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatal(err)
	}
	static := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), "static")
	if _, err := os.Stat(filepath.Join(static, "node_modules/tsx")); err != nil {
		t.Skip("SKIPPED: the browser code's packages are not installed; run `make test`, or `npm ci` in static/")
	}
	// go test reuses a cached result until a file that the test itself opened changes.
	if _, err := os.ReadFile(filepath.Join(static, suite)); err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(given)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "--experimental-websocket", "--import", "tsx", "--test", "--test-reporter=spec", suite)
	node.Dir, node.Env = static, append(os.Environ(), "GIVEN="+string(text))
	if testing.Short() {
		node.Env = append(node.Env, "SPARKLER_TEST_SHORT=1")
	}
	output, err := node.CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	}
}
