// Package webtest starts a real server for a test, on loopback, with a real
// database and real sandboxes, and gives it clients that are signed in.
package webtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"syscall"
	"testing"
	"time"

	"sparkler/assistant"
	"sparkler/classroom/account"
	"sparkler/classroom/backup"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/exam"
	"sparkler/classroom/live"
	"sparkler/classroom/logs"
	"sparkler/classroom/regrade"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/submission"
	"sparkler/classroom/template"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
	"sparkler/vmm/recipe"
	"sparkler/vmm/sandboxtest"
	"sparkler/vmm/session"
	"sparkler/web"
	"sparkler/web/lti"
)

// Server is a running server with its parts. It stops when the test ends.
type Server struct {
	web.Config
	// URL is the server's address, with no slash at the end.
	URL string
	// Course is the built-in course, with its class code.
	Course course.Course
	// SetupToken makes the first administrator, until Admin or a test uses it.
	SetupToken string
	Sessions   *session.Table
	// Builder builds templates. It has no network until a test gives it a Proxy and restarts the server.
	Builder recipe.Builder

	t    testing.TB
	dir  string
	own  []*exercises.Exercise
	stop func()

	model assistant.Model
}

// Start starts a server whose course has the given exercises ahead of the built-in ones.
func Start(t testing.TB, own ...*exercises.Exercise) *Server {
	t.Helper()
	return StartWith(t, pool.Config{Warm: 1}, own...)
}

// StartWith is Start with a pool of other sizes.
func StartWith(t testing.TB, sizes pool.Config, own ...*exercises.Exercise) *Server {
	t.Helper()
	tools, roots := toolchains(), sandboxtest.Roots(t)
	backend := sandboxtest.BackendOn(t, roots, tools.Paths()...)
	if backend.Isolation().Name == "firecracker" {
		tools = grader.ImageToolchains()
	}
	s := &Server{t: t, dir: t.TempDir(), own: own, Builder: recipe.Builder{Backend: backend, Roots: roots}}
	s.Log = logs.New(t.Output(), logs.Options{Level: slog.LevelWarn})
	s.Isolation = backend.Isolation()
	sizes.Log = s.Log
	s.Pool = pool.New(backend, sizes)
	t.Cleanup(s.Pool.Close)
	s.Sessions = session.New(s.Pool, session.Config{})
	t.Cleanup(s.Sessions.Close)
	s.Grader = grader.New(grader.Config{Pool: s.Pool, Sessions: s.Sessions, Toolchains: tools, Templates: s.findRoot})
	s.start(fmt.Sprint("127.0.0.1:", sandboxtest.FreePort(t)))
	t.Cleanup(s.Stop)
	return s
}

var toolchains = sync.OnceValue(func() grader.Toolchains { return grader.FindToolchains(context.Background()) })

func (s *Server) findRoot(ctx context.Context, name string) (grader.Root, error) {
	return s.Templates.ForExercise(ctx, name)
}

func (s *Server) start(address string) {
	s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	listener, err := listen(ctx, address)
	s.must(err)
	s.URL = "http://" + address
	s.DB, err = db.Open(ctx, s.dir)
	s.must(err)
	s.Accounts, s.Courses = account.New(s.DB), course.New(s.DB)
	if s.Course, err = s.Courses.Install(ctx, s.own); !errors.Is(err, db.ErrFull) {
		s.must(err)
		s.SetupToken, err = s.Accounts.NewSetupToken(ctx)
		s.must(err)
	}
	s.Templates = template.Start(template.Config{DB: s.DB, Courses: s.Courses, Grader: s.Grader, Builder: s.Builder, Serving: true, Log: s.Log})
	s.Drafts = draft.New(s.DB, s.Courses)
	s.Live, err = live.Start(ctx, live.Config{DB: s.DB, Courses: s.Courses, Drafts: s.Drafts, Log: s.Log})
	s.must(err)
	s.Submissions = submission.Start(submission.Config{DB: s.DB, Courses: s.Courses, Grader: s.Grader, Log: s.Log, OnGraded: s.Live.Graded})
	s.Exams = exam.Start(exam.Config{DB: s.DB, Courses: s.Courses, Submissions: s.Submissions, Log: s.Log})
	s.Regrades = regrade.Start(regrade.Config{DB: s.DB, Courses: s.Courses, Submissions: s.Submissions, Log: s.Log})

	s.Backups = backup.Start(backup.Config{DB: s.DB, Log: s.Log})
	s.LMS = lti.Start(s.DB, s.Accounts, s.Courses, s.Log)
	s.Sandboxes, err = sandbox.Start(ctx, sandbox.Config{Pool: s.Pool, Grader: s.Grader, DB: s.DB, Accounts: s.Accounts, Templates: s.Templates.ForSandbox, Log: s.Log})
	s.must(err)
	s.startAssistant()

	served := make(chan error)
	go func(config web.Config) { served <- web.Serve(ctx, listener, config) }(s.Config)
	s.stop = sync.OnceFunc(func() {
		s.Exams.Close()
		s.Regrades.Close()
		cancel()
		s.must(<-served)
		s.Sandboxes.Close()
		s.Templates.Close()
		s.Live.Close()
		s.Backups.Close()
		s.LMS.Close()
		s.must(s.DB.Close())
	})
}

// listen waits for a stopped server's socket to go: a child between its fork and its exec has a copy.
func listen(ctx context.Context, address string) (net.Listener, error) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
		if !errors.Is(err, syscall.EADDRINUSE) || time.Now().After(deadline) {
			return listener, err
		}
	}
}

// Stop stops the server, and keeps its data folder for Restart.
func (s *Server) Stop() { s.stop() }

// Restart stops the server if it runs, and starts it on the same address and data folder.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	s.start(s.URL[len("http://"):])
}

// RestartIn is Restart with another data folder.
func (s *Server) RestartIn(dir string) {
	s.t.Helper()
	s.dir = dir
	s.Restart()
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
