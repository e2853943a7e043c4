package grader_test

import (
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

// Node's snapshot stands for all premade files here, as it is the quickest to make, and Node fails on a bad one.
func TestPremadeFilesAreMadeOnceAndNeverUsedWhenDamagedOrStale(t *testing.T) {
	gradertest.Need(t, gradertest.New(t), "javascript")
	if os.Getenv("SPARKLER_TEST_ISOLATION") == "firecracker" {
		t.Skip("SKIPPED: a microVM's premade files are in its image")
	}
	// A sandbox cannot see /tmp.
	cache := must(os.MkdirTemp(filepath.Dir(grader.UserCache()), "test-"))(t)
	t.Cleanup(func() { _ = os.RemoveAll(cache) })
	t.Setenv("XDG_CACHE_HOME", cache)
	shelf := cache + "/sparkler/premade"
	sandboxes := pool.New(sandboxtest.Backend(t, grader.FindToolchains(t.Context()).Paths()...), pool.Config{})
	t.Cleanup(sandboxes.Close)

	// Each has what a process of its own would.
	server := func() (*grader.Grader, grader.Toolchains) {
		tools := grader.FindToolchains(t.Context())
		return grader.New(grader.Config{Pool: sandboxes, Toolchains: tools, Premake: true}), tools
	}
	uses := func(g *grader.Grader) bool {
		t.Helper()
		before := g.Shortcuts().Premade.Load()
		code := `try { require("fs").writeFileSync("` + shelf + `/mine", "") } catch (e) { console.log(e.code) }`
		if got := must(g.Run(t.Context(), "ada", script("javascript", code), ""))(t).Stdout; got != "EROFS\n" && got != "EACCES\n" {
			t.Errorf("got %q, want a refusal to write", got)
		}
		return g.Shortcuts().Premade.Load() > before
	}
	edit := func(name string, change func([]byte) []byte) {
		t.Helper()
		was := must(os.Stat(name))(t).ModTime()
		equal(t, "writing", os.WriteFile(name, change(must(os.ReadFile(name))(t)), 0o644), nil)
		equal(t, "dating", os.Chtimes(name, was, was), nil)
	}

	old, recent := shelf+"/cpp-old", shelf+"/cpp-recent"
	for folder, age := range map[string]time.Duration{old: 15 * 24 * time.Hour, recent: time.Hour, shelf + "/.making": 0} {
		equal(t, "making a folder", os.Mkdir(folder, 0o755), nil)
		equal(t, "dating", os.Chtimes(folder, time.Time{}, time.Now().Add(-age)), nil)
	}
	var both sync.WaitGroup
	for range 2 {
		g, _ := server()
		both.Go(func() { equal(t, "folders made", len(g.Premake(t.Context(), "javascript")), 1) })
	}
	both.Wait()
	left := must(filepath.Glob(shelf + "/*"))(t)
	if len(left) != 2 || left[0] != recent {
		t.Fatalf("got %q, want %s and the snapshot", left, recent)
	}
	blob, manifest := left[1]+"/node.blob", left[1]+"/manifest.json"

	g, tools := server()
	equal(t, "another server uses it", uses(g), true)
	edit(blob, func(data []byte) []byte { return data[:len(data)/2] })
	for range 2 {
		equal(t, "one that is cut short is used", uses(g), false)
	}
	tools.AwaitPremade()
	equal(t, "it is made again in the background", uses(g), true)

	edit(blob, func(data []byte) []byte { data[len(data)/2]++; return data })
	g, _ = server()
	equal(t, "one with a wrong byte is used", uses(g), false)
	g.Premake(t.Context(), "javascript")
	equal(t, "the next is used", uses(g), true)

	edit(manifest, func(text []byte) []byte {
		return regexp.MustCompile(`(node":\{"Size":)`).ReplaceAll(text, []byte("${1}1"))
	})
	g, _ = server()
	equal(t, "one for another Node is used", uses(g), false)
}
