package template_test

import (
	"io"
	"log/slog"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/template"
	"sparkler/grader"
	"sparkler/vmm/pool"
	"sparkler/vmm/recipe"
	"sparkler/vmm/sandboxtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// shop is a catalogue with a real database, and real sandboxes to build in.
type shop struct {
	*template.Catalog
	t      *testing.T
	config template.Config
}

func newShop(t *testing.T, change func(*template.Config)) *shop {
	t.Helper()
	t.Parallel()
	database, roots := dbtest.Open(t), sandboxtest.Roots(t)
	s := &shop{t: t, config: template.Config{
		DB: database, Courses: course.New(database), Grader: grader.New(grader.Config{}), Serving: true,
		Builder: recipe.Builder{Backend: sandboxtest.BackendOn(t, roots), Roots: roots}, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}}
	if change != nil {
		change(&s.config)
	}
	s.Catalog = template.Start(s.config)
	t.Cleanup(func() { s.Close() })
	return s
}

func (s *shop) restart() {
	s.Close()
	s.Catalog = template.Start(s.config)
}

func (s *shop) fleet() *sandbox.Fleet {
	s.t.Helper()
	p := pool.New(s.config.Builder.Backend, pool.Config{})
	s.t.Cleanup(p.Close)
	f, err := sandbox.Start(s.t.Context(), sandbox.Config{Pool: p, Grader: s.config.Grader, Templates: s.ForSandbox})
	must(s.t, err)
	s.t.Cleanup(f.Close)
	return f
}

func steps(lines ...string) template.Design {
	r, err := recipe.ParseDockerfile(strings.Join(lines, "\n"))
	if err != nil {
		panic(err)
	}
	return template.Design{Recipe: r}
}

func (s *shop) ask(owner template.Owner, name string, design template.Design) template.Template {
	s.t.Helper()
	asked, err := s.Build(s.t.Context(), owner, template.Request{Name: name, Design: design, Update: true})
	must(s.t, err)
	return asked
}

func (s *shop) await(asked template.Template, want template.State) (b template.Build, log string) {
	s.t.Helper()
	var text strings.Builder
	b, err := s.Follow(s.t.Context(), asked, asked.Builds[0].Number, &text)
	if err != nil || b.State != want {
		s.t.Fatalf("got %+v, %v, want it %s, after\n%.2000s", b, err, want, &text)
	}
	return b, text.String()
}

func (s *shop) build(owner template.Owner, name string, design template.Design) (log string) {
	s.t.Helper()
	_, log = s.await(s.ask(owner, name, design), template.Built)
	return log
}

func reader(r io.Reader) func() io.Reader { return func() io.Reader { return r } }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, err error, code classroom.Code, words string) {
	t.Helper()
	if classroom.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		t.Errorf("got %q (%v), want %q with %q", classroom.CodeOf(err), err, code, words)
	}
}
