package assistant_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"sparkler/assistant"
	"sparkler/classroom"
	"sparkler/classroom/trace"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
	"sparkler/vmm/recipe/recipetest"
)

func execute(t *testing.T, task *assistant.Task, language, code string, kit assistant.Kit) assistant.Run {
	t.Helper()
	run, err := task.Execute(t.Context(), language, code, kit)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestCodeReachesItsKitAndNothingElse(t *testing.T) {
	config := sandboxed(t)
	returning := func(name string, value any, err error) assistant.Tool {
		return assistant.Tool{Name: name, Call: func(context.Context, json.RawMessage) (any, error) { return value, err }}
	}
	kit := assistant.Kit{Inputs: []assistant.File{{Name: "in/n.txt", Data: []byte("21")}}, Tools: []assistant.Tool{
		double(new(int)), returning("broken", nil, errors.New("/srv/private")), returning("huge", strings.Repeat("x", assistant.MaxResult), nil),
		returning("long", strings.Repeat("é", 1<<19), nil), {Name: "guarded", NeedsApproval: true},
		{Name: "panics", Call: func(context.Context, json.RawMessage) (any, error) { panic("/srv/private") }},
		{Name: "echo", Parameters: json.RawMessage(`{"type": "object", "$ref": "#"}`), Call: func(_ context.Context, given json.RawMessage) (any, error) { return given, nil }},
	}}
	const attempt = "def attempt(f):\n try: f()\n except Exception as e: print(e)\n"
	for name, c := range map[string]struct {
		language, code string
		want           []string
	}{
		"python": {"python", `print(call_tool("double", {"n": int(open("/input/in/n.txt").read())}), len(call_tool("long")), __name__)` + "\n" +
			`call_tool("echo", name="é\n", big=2**70)`, []string{"42 524288 __main__\n", `{'big': 1180591620717411303424, 'name': 'é\n'}`}},
		"javascript": {"js", `const n = +require("fs").readFileSync("/input/in/n.txt"); console.log(call_tool("double", {n}), (await call_tool("long")).length);
			try { call_tool("absent") } catch (e) { console.log(e.name) }`, []string{"42 524288\nToolError\n"}},
		"refusals": {"python", attempt + `for name, given in [("absent", {}), ("double", {"n": "1"}), ("broken", {}), ("panics", {}), ("huge", {}), ("guarded", {}), ("echo", {"x": "x" * 2**18})]:
    attempt(lambda: call_tool(name, given))
attempt(lambda: open("/input/in/n.txt", "w"))
attempt(lambda: open("/input/new", "w"))
attempt(input)`, []string{
			`no tool named "absent". There are: double`, "do not fit double", strings.Repeat("Sparkler failed. Its log says why.\n", 2), "limit of 4 MB", "not approved", "limit of 256 KB",
			"Read-only file system: '/input/in/n.txt'", "Read-only file system: '/input/new'", "EOF",
		}},
		"a traceback has the code's own lines": {"python", "x = 1\nx.y", []string{"last):\n  File \"code/main.py\", line 2, in <module>\n    x.y\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			id, _ := assistant.CheckCode(c.language, c.code)
			gradertest.Need(t, config.Grader, id)
			run := execute(t, begin(t, config), c.language, c.code, kit)
			for _, want := range c.want {
				wantIn(t, "the output", run.Stdout+run.Stderr, want)
			}
		})
	}
	_, err := begin(t, config).Execute(t.Context(), "python", strings.Repeat("#", assistant.MaxCode+1), kit)
	wantError(t, err, classroom.TooLarge, "100 KB")
}

func TestARunsCallsAndItsTraceAreBounded(t *testing.T) {
	calls, task := 0, begin(t, sandboxed(t))
	run := execute(t, task, "python", `while True: call_tool("double", n=1)`, assistant.Kit{Tools: []assistant.Tool{double(&calls)}})
	wantIn(t, "the output", run.Stderr, "may call tools 1000 times")
	steps := task.Trace()
	if kept := len(steps.Steps); calls != assistant.MaxCalls || kept > trace.MaxSteps || kept+steps.LeftOut != calls+1 || steps.Steps[0].Kind != trace.Run {
		t.Errorf("got %d calls, %d steps and %d left out, want %d calls and the run kept first", calls, kept, steps.LeftOut, assistant.MaxCalls)
	}
}

func TestArtefactsAreRegularFilesWithinTheLimits(t *testing.T) {
	run := execute(t, begin(t, sandboxed(t)), "python", `import os
os.makedirs("/output/z", exist_ok=True)
os.symlink("/etc/passwd", "/output/link")
os.mkfifo("/output/pipe")
open("/output/bad\nname", "w").close()
open("/output/big", "w").truncate(16 * 2**20 + 1)
open("/output/a.bin", "wb").write(bytes([0, 255]))
for n in range(100): open(f"/output/z/{n:02}", "w").close()`, assistant.Kit{})
	if got := run.Artefacts; len(got) != assistant.MaxFiles || fmt.Sprint(got[:2]) != "[{a.bin [0 255]} {z/00 []}]" {
		t.Errorf("got %d files, %.80v and %q, want 100 from a.bin on", len(got), fmt.Sprint(got), run.Stderr)
	}
	wantIn(t, "the note", run.Skipped, "Left out 5 ")
}

func TestWaitingForAToolUsesNoneOfARunsTimeAndHasItsOwnLimit(t *testing.T) {
	config := sandboxed(t)
	config.Limits.Wall = time.Second
	waiting := func(until func(context.Context)) assistant.Kit {
		return assistant.Kit{Tools: []assistant.Tool{{Name: "wait", Call: func(ctx context.Context, _ json.RawMessage) (any, error) {
			until(ctx)
			return "came", nil
		}}}}
	}
	t.Run("a slow tool, and then sleep", func(t *testing.T) {
		t.Parallel()
		run := execute(t, begin(t, config), "python", "import time; print(call_tool('wait')); time.sleep(1e6)",
			waiting(func(context.Context) { time.Sleep(vmm.Scale(config.Limits.Wall)) }))
		if run.Stdout != "came\n" || run.Verdict != grader.TimeLimit || !strings.HasSuffix(run.Message, "after 1 s.") {
			t.Errorf("got %+v, want the result and then the limit", run)
		}
	})
	t.Run("a tool that never answers", func(t *testing.T) {
		t.Parallel()
		config := config
		config.ToolTime = time.Millisecond
		if run := execute(t, begin(t, config), "python", "call_tool('wait')", waiting(func(ctx context.Context) { <-ctx.Done() })); run.Verdict != grader.TimeLimit {
			t.Errorf("got %+v, want the limit", run)
		}
	})
}

func TestTheNetworkFollowsTheAllowList(t *testing.T) {
	serve := func() *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "reached") }))
		t.Cleanup(server.Close)
		return server
	}
	allowed, other, config := serve(), serve(), sandboxed(t)
	config.Proxy = recipetest.Proxy(t, allowed)
	// The servers are on the host's loopback, for which the proxy is not used as a rule.
	code := fmt.Sprintf(`import os, urllib.request
os.environ["no_proxy"] = ""
for url in %q, %q:
    try: print(urllib.request.urlopen(url).read().decode())
    except OSError as e: print(type(e).__name__)`, allowed.URL, other.URL)
	for offline, want := range map[bool]string{false: "reached\nHTTPError\n", true: "URLError\nURLError\n"} {
		if run := execute(t, begin(t, config), "python", code, assistant.Kit{Offline: offline}); run.Stdout != want {
			t.Errorf("offline %v: got %q %q, want %q", offline, run.Stdout, run.Stderr, want)
		}
	}
}
