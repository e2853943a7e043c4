package sandbox_test

import (
	"log/slog"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/grader"
	"sparkler/grader/gradertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// start returns a fleet with no database. config may have a pool and its grader.
func start(t *testing.T, config sandbox.Config) *sandbox.Fleet {
	t.Helper()
	if config.Pool == nil {
		parts := gradertest.Config(t)
		config.Pool, config.Grader = parts.Pool, grader.New(parts)
	}
	config.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	f, err := sandbox.Start(t.Context(), config)
	must(t, err)
	t.Cleanup(f.Close)
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t *testing.T, what string, err error, want classroom.Code) {
	t.Helper()
	if got := classroom.CodeOf(err); got != want {
		t.Errorf("%s: got %q (%v), want %q", what, got, err, want)
	}
}

type box struct {
	*sandbox.Sandbox
	t *testing.T
}

func create(t *testing.T, f *sandbox.Fleet, options sandbox.Options) box {
	t.Helper()
	s, err := f.Create(t.Context(), sandbox.Local, options)
	must(t, err)
	return box{s, t}
}

func newBox(t *testing.T) box {
	t.Helper()
	t.Parallel()
	return create(t, start(t, sandbox.Config{}), sandbox.Options{})
}

func python(code string) sandbox.Job { return sandbox.Job{Code: code} }
func shell(line string) sandbox.Job  { return sandbox.Job{Args: sandbox.Shell(line)} }

func (b box) run(job sandbox.Job) sandbox.Result {
	b.t.Helper()
	result, err := b.Run(b.t.Context(), job)
	must(b.t, err)
	return result
}

func (b box) prints(job sandbox.Job, want string) {
	b.t.Helper()
	if got := b.run(job); got.Status != sandbox.Completed || got.Stdout != want {
		b.t.Errorf("%.200s%q: got %+v, want the output %q", job.Code, job.Args, got, want)
	}
}

// begin returns once a job has printed something.
func (b box) begin(job sandbox.Job, awaited string) *sandbox.Execution {
	b.t.Helper()
	e, err := b.Start(job)
	must(b.t, err)
	reader, err := e.Follow(0)
	must(b.t, err)
	defer reader.Close()
	for text := ""; !strings.Contains(text, awaited); {
		event, err := reader.Next(b.t.Context())
		if err != nil {
			b.t.Fatalf("got %+v, want the output %q", e.Result(), awaited)
		}
		text += event.Text
	}
	return e
}

func (b box) wait(e *sandbox.Execution) sandbox.Result {
	b.t.Helper()
	result, err := e.Wait(b.t.Context())
	must(b.t, err)
	return result
}
