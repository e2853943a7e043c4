// Package sandboxtest gives tests real sandboxes: jails, or microVMs when
// SPARKLER_TEST_ISOLATION is "firecracker".
package sandboxtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"sparkler/vmm"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/jail"
	"sparkler/vmm/pool"
	"sparkler/vmm/rootfs"
)

// Backend returns a back end that is closed with the test. A jail shows hostPaths.
func Backend(t testing.TB, hostPaths ...string) vmm.Backend {
	t.Helper()
	return BackendOn(t, nil, hostPaths...)
}

// BackendOn is Backend with a store of templates.
func BackendOn(t testing.TB, roots *rootfs.Store, hostPaths ...string) vmm.Backend {
	t.Helper()
	backend, err := newBackend(t, roots, hostPaths)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := backend.Close(); err != nil {
			t.Errorf("close the back end: %v", err)
		}
	})
	return backend
}

func newBackend(t testing.TB, roots *rootfs.Store, hostPaths []string) (vmm.Backend, error) {
	if os.Getenv("SPARKLER_TEST_ISOLATION") == "firecracker" {
		return firecracker.New(t.Context(), firecracker.Config{Dir: os.Getenv("SPARKLER_VM_DIR"), Roots: roots})
	}
	return jail.New(jail.Config{Paths: hostPaths, Roots: roots, Agent: Agent(t)})
}

// Roots returns an empty store of templates.
func Roots(t testing.TB) *rootfs.Store {
	t.Helper()
	roots, err := rootfs.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return roots
}

// Pool returns a pool on Backend that is closed with the test.
func Pool(t testing.TB, hostPaths ...string) *pool.Pool {
	t.Helper()
	p := pool.New(Backend(t, hostPaths...), pool.Config{Warm: 1})
	t.Cleanup(p.Close)
	return p
}

// Agent returns the path of an agent: SPARKLER_AGENT, or else one built from this source.
func Agent(t testing.TB) string {
	t.Helper()
	path, err := buildAgent()
	if err != nil {
		t.Fatalf("build the agent: %v", err)
	}
	return path
}

var buildAgent = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("SPARKLER_AGENT"); path != "" {
		return path, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "sparkler", "test")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	// Packages are tested at the same time, and the first builds for all.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	path := filepath.Join(dir, "agent-"+vmm.Build())
	if output, err := exec.Command("go", "build", "-o", path, "sparkler/cmd/sparkler-agent").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})
