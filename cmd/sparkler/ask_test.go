package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sparkler/assistant/modeltest"
	"sparkler/classroom/trace"
)

func TestAsk(t *testing.T) {
	binary, dir := buildServerBinary(t), t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "given"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"given/n.txt": "21", "given/.env": "secret"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ask := func(model *modeltest.Server, stdin string, want int, args ...string) (string, string) {
		t.Helper()
		var stdout, stderr strings.Builder
		cmd := binary.command(append([]string{"ask", "--model-url", model.URL, "--model", "small"}, args...)...)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(stdin), &stdout, &stderr
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != want {
			t.Errorf("%v: got %v and %q, want the status %d", args, err, &stderr, want)
		}
		return stdout.String(), stderr.String()
	}
	repeat := modeltest.Func(func(r modeltest.Request) modeltest.Reply {
		return modeltest.Text("\x1bIt is " + regexp.MustCompile(`\d+`).FindString(r.Last()) + ".")
	})

	model := modeltest.New(t, modeltest.Code("python", `import os
n = 2 * int(open("/input/given/n.txt").read())
open("/output/twice", "w").write(str(n))
print(n, os.listdir("/input/given"))`), repeat)
	stdout, stderr := ask(model, "", 0, "Twice", "that?", "--input", "given", "--output", "made", "--temperature", "0.25")
	saved, _ := os.ReadFile(filepath.Join(dir, "made/twice"))
	if stdout != "It is 42.\n" || string(saved) != "42" || !strings.Contains(stderr, "42 ['n.txt']") {
		t.Errorf("got %q, %q and the file %q, want the answer alone, the run beside it, and 42", stdout, stderr, saved)
	}
	if sent := model.Requests()[0]; sent.Last() != "Twice that?" || !strings.Contains(sent.Body, `"temperature":0.25`) || !strings.Contains(sent.Body, `"model":"small"`) {
		t.Errorf("got %s, want the question, the model and the temperature", sent.Body)
	}

	model = modeltest.New(t, modeltest.Text("41"), modeltest.Text("41, surely"))
	stdout, stderr = ask(model, "From\nstdin?", 3, "--json")
	var got struct {
		Answer  string
		Checked bool
		Trace   trace.Trace
	}
	if json.Unmarshal([]byte(stdout), &got) != nil || got.Answer != "41, surely" || got.Checked || got.Trace.Title != "From stdin?" || !strings.Contains(stderr, "only the model's word") {
		t.Errorf("got %s and %q, want an unchecked answer", stdout, stderr)
	}

	model = modeltest.New(t, modeltest.Code("python", "6 * 7"), repeat, modeltest.Status(404), modeltest.Code("python", "42 + 1"), repeat)
	stdout, stderr = ask(model, "First?\n\nLost?\nAnd one more?\n", 1, "--chat", "-q")
	if sent := model.Requests()[3].Body; stdout != "It is 42.\nIt is 43.\n" || !strings.Contains(stderr, "no such model") || !strings.Contains(sent, "First?") || strings.Contains(sent, "Lost?") {
		t.Errorf("got %q and %q after %s, want a chat that goes on without the question that failed", stdout, stderr, sent)
	}

	binary.wantRefusal("name a model", "ask", "Why?")
	binary.wantRefusal("go together", "serve", "--data", dir, "--model", "small")
}

func TestBenchAssistantCountsTheTurnsOfEachMethod(t *testing.T) {
	output, err := buildServerBinary(t).command("bench", "assistant", "--students", "5").CombinedOutput()
	rows := `(?s)Model: scripted.*one call a turn +7 +6 .*right\n.*in one turn +3 +6 .*right\nexecute_code +2 +6 .*bytes / 4.*right\n`
	if err != nil || !regexp.MustCompile(rows).Match(output) {
		t.Errorf("got %v and\n%s\nwant a match of %s", err, output, rows)
	}
}
