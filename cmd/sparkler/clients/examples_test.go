package clients

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/assistant/modeltest"
)

// frameworks holds what the examples import.
var frameworks = root + "/.tools/examples"

// quietFrameworks turns off each framework's tracing, and its search for updates.
var quietFrameworks = []string{
	"AGENT_FRAMEWORK_USER_AGENT_DISABLED=true", "ENABLE_INSTRUMENTATION=false", "LANGSMITH_TRACING=false",
	"FASTMCP_TELEMETRY_MODE=off", "FASTMCP_CHECK_FOR_UPDATES=off", "AIGNE_OBSERVABILITY_DISABLED=true",
}

func TestEachExampleAnswersFromCodeThatRan(t *testing.T) {
	if _, err := os.Stat(frameworks + "/installed"); err != nil {
		t.Skip("SKIPPED: the agent frameworks are not installed; run `make test-examples`")
	}
	t.Parallel()
	for _, name := range []string{"with_agent_framework.py", "with_langchain.py", "with_aigne.ts"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const tool = "execute_code_isolated"
			run := func(code string) modeltest.Reply {
				text, _ := json.Marshal(arguments{"code": code})
				return modeltest.Call(tool, string(text))
			}
			// The model is never told the hash, so only a run can supply it.
			word := rand.Text()
			model := modeltest.New(t,
				run("hashlib"),
				run("import hashlib; print(hashlib.sha256(b'"+word+"').hexdigest())"),
				modeltest.Func(func(r modeltest.Request) modeltest.Reply {
					return modeltest.Text("It is " + regexp.MustCompile(`[0-9a-f]{64}`).FindString(r.Last()))
				}))
			got := runExample(t, name, model.URL, "Hash "+word)
			if want := fmt.Sprintf("It is %x\n", sha256.Sum256([]byte(word))); got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
			sent := model.Requests()
			if !slices.Equal(sent[0].Tools, []string{tool}) || sent[0].Last() != "Hash "+word || !strings.Contains(sent[1].Last(), "NameError") {
				t.Errorf("got the tools %q, then %q and %q, want one tool, the question and the traceback", sent[0].Tools, sent[0].Last(), sent[1].Last())
			}
		})
	}
}

// runExample returns what a file of docs/examples prints. It runs a copy, beside the packages that Node looks for.
func runExample(t *testing.T, name, modelURL, question string) string {
	t.Helper()
	dir := t.TempDir()
	source, err := os.ReadFile(root + "/docs/examples/" + name)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, name), source, 0o600)
	}
	for _, link := range []string{"/node_modules", "/package.json"} {
		if err == nil {
			err = os.Symlink(frameworks+link, dir+link)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	example := exec.CommandContext(ctx, frameworks+"/python/bin/python", name, question)
	if filepath.Ext(name) == ".ts" {
		example = exec.CommandContext(ctx, "node", "--import=tsx", name, question)
	}
	example.Env = slices.Concat(server.environment(), quietFrameworks, []string{"SPARKLER_MODEL=scripted", "SPARKLER_MODEL_URL=" + modelURL})
	example.Dir, example.Stderr, example.WaitDelay = dir, t.Output(), time.Second
	printed, err := example.Output()
	if err != nil {
		t.Fatalf("%s printed %q: %v", name, printed, err)
	}
	return string(printed)
}
