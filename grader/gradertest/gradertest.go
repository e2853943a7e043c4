// Package gradertest gives tests a Grader on real sandboxes, with the back end
// that package sandboxtest picks.
package gradertest

import (
	"context"
	"sync"
	"testing"

	"sparkler/grader"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
	"sparkler/vmm/session"
)

var hostToolchains = sync.OnceValue(func() grader.Toolchains { return grader.FindToolchains(context.Background()) })

// New returns a Grader whose sandboxes end with the test.
func New(t testing.TB) *grader.Grader {
	t.Helper()
	return grader.New(Config(t))
}

// Config returns what New uses, for a test that changes the limits or needs the
// pool or the sessions.
func Config(t testing.TB) grader.Config {
	t.Helper()
	return configWith(t, pool.Config{})
}

func configWith(t testing.TB, c pool.Config) grader.Config {
	t.Helper()
	tools := hostToolchains()
	backend := sandboxtest.Backend(t, tools.Paths()...)
	if backend.Isolation().Name == "firecracker" {
		tools = grader.ImageToolchains()
	}
	sandboxes := pool.New(backend, c)
	t.Cleanup(sandboxes.Close)
	t.Cleanup(tools.AwaitPremade) // later tests gain by it
	sessions := session.New(sandboxes, session.Config{})
	t.Cleanup(sessions.Close)
	return grader.Config{Pool: sandboxes, Sessions: sessions, Toolchains: tools, Cache: grader.UserCache(), Premake: true}
}

// Need skips the test unless g can run the language.
func Need(t testing.TB, g *grader.Grader, language string) {
	t.Helper()
	for _, l := range g.Languages() {
		if l.ID == language && !l.Available {
			t.Skipf("SKIPPED: %s is not installed; run: %s", l.Name, l.Install)
		}
	}
}
