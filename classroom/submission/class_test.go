package submission_test

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/submission"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

const (
	right = "print(input())"
	half  = "print('a')"
	// slow is right, and runs for long enough to be caught at it.
	slow = "import time\ntime.sleep(0.7)\nprint(input())"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func echo(id, second string) *exercises.Exercise {
	text := `{id: ` + id + `, title: Echo, language: python, description: Echo., starter_code: "", hints: [first, second, third], test_cases: [
  {name: First, input: a, expected_output: a}, {name: Second, input: b, expected_output: ` + second + `, hidden: true}]}`
	return must(exercises.LoadFS(fstest.MapFS{"e.yaml": {Data: []byte(text)}}, "e.yaml"))
}

// watched is a real back end that remembers its latest sandbox.
type watched struct {
	vmm.Backend
	latest atomic.Pointer[vmm.Sandbox]
}

func (w *watched) Start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	sandbox, err := w.Backend.Start(ctx, spec)
	w.latest.Store(sandbox)
	return sandbox, err
}

// logCount counts log records, by which a test knows that the queue has met its trouble.
type logCount struct{ atomic.Int32 }

func (l *logCount) Write(p []byte) (int, error) {
	l.Add(1)
	return len(p), nil
}

type class struct {
	*submission.Queue
	t       *testing.T
	config  submission.Config
	backend *watched
	pool    *pool.Pool
	logged  logCount

	sam, kim, teacher account.Person
}

var toolchains = sync.OnceValue(func() grader.Toolchains { return grader.FindToolchains(context.Background()) })

// newClass keeps no sandbox warm, so the latest is the one that is grading.
func newClass(t *testing.T, sizes pool.Config) *class {
	t.Helper()
	ctx, d, tools := t.Context(), dbtest.Open(t), toolchains()
	c := &class{t: t, backend: &watched{Backend: sandboxtest.Backend(t, tools.Paths()...)}}
	if c.backend.Isolation().Name == "firecracker" {
		tools = grader.ImageToolchains()
	}
	c.pool = pool.New(c.backend, sizes)
	t.Cleanup(c.pool.Close)
	c.config = submission.Config{
		DB: d, Courses: course.New(d), Grader: grader.New(grader.Config{Pool: c.pool, Toolchains: tools}),
		Log: slog.New(slog.NewTextHandler(&c.logged, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	code, people := must(c.config.Courses.Install(ctx, []*exercises.Exercise{echo("echo", "b"), echo("again", "b")})).Code, account.New(d)
	c.sam = must(people.Join(ctx, account.Credentials{Code: code, Name: "Sam", Password: "correct horse"})).Person
	c.kim = must(people.Join(ctx, account.Credentials{Code: code, Name: "Kim", Password: "correct horse"})).Person
	c.teacher = must(people.ByKey(ctx, must(people.CreateKey(ctx, "Teacher"))))
	c.start()
	return c
}

func (c *class) start() {
	c.Queue = submission.Start(c.config)
	c.t.Cleanup(c.Close)
}

func (c *class) send(who account.Person, slug, key, code string) (submission.Submission, error) {
	return c.Submit(c.t.Context(), who, 0, slug, key, course.Source{Code: &code})
}

func (c *class) submit(who account.Person, slug, code string) int64 {
	return must(c.send(who, slug, rand.Text(), code)).ID
}

// settled waits for a submission to leave the queue, and checks where it went.
func (c *class) settled(id int64, status submission.Status, score float64) submission.Submission {
	c.t.Helper()
	got := must(c.Wait(c.t.Context(), c.teacher, id, vmm.Scale(time.Minute)))
	if got.Status != status || got.Score != score || (got.Result != nil) != (status == submission.Graded) {
		c.t.Fatalf("submission %d: got %s with %+v, want %s with the score %v", id, got.Status, got.Result, status, score)
	}
	return got
}

func (c *class) wantTotals(who account.Person, submissions, successful, completed int) {
	c.t.Helper()
	want := submission.Totals{PersonID: who.ID, PersonName: who.Name, Submissions: submissions, Successful: successful, Completed: completed}
	if got := must(c.Progress(c.t.Context(), who, 0, 0)).Totals; got != want {
		c.t.Errorf("got %+v, want %+v", got, want)
	}
}

func (c *class) until(what string, happened func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(vmm.Scale(time.Minute)); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (c *class) untilRunning() {
	c.t.Helper()
	c.until("a test is running", func() bool { return c.pool.Stats().BusyCores > 0 })
	time.Sleep(100 * time.Millisecond)
}

// killSandbox destroys the sandbox under a running test, and waits for the queue to notice.
func (c *class) killSandbox() {
	c.t.Helper()
	c.untilRunning()
	before := c.logged.Load()
	if err := c.backend.latest.Load().Close(); err != nil {
		c.t.Fatal(err)
	}
	c.until("the failure is logged", func() bool { return c.logged.Load() > before })
}

func wantCode(t *testing.T, what string, err error, want classroom.Code) {
	t.Helper()
	if got := classroom.CodeOf(err); got != want {
		t.Errorf("%s: got %q (%v), want %q", what, got, err, want)
	}
}
