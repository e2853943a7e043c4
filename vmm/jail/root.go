package jail

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sparkler/vmm/wire"
)

var (
	systemPaths = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"}
	// privatePaths lie within systemPaths but hold an operator's own things.
	privatePaths = []string{"/usr/local/etc", "/usr/local/var", "/usr/local/src", "/usr/src"}
	// ownPaths are the sandbox's, and cover whatever the host has there.
	ownPaths = []string{wire.WorkDir, wire.Workspace, wire.BuildDir, wire.DataDir, "/tmp", "/dev", "/proc", "/sys"}
)

const maxLinks = 40

// planRoot lists the mounts and links that make paths reachable in a sandbox
// under the names that they have on the host. A missing path is left out.
func planRoot(paths, hide []string) (wire.Jail, error) {
	plan := wire.Jail{Links: map[string]string{}}
	home, _ := os.UserHomeDir()
	home, _ = resolve(home, map[string]string{})
	var shown []string
	for _, path := range slices.Concat(systemPaths, paths) {
		target, ok := resolve(path, plan.Links)
		switch {
		case !ok:
		case target == "/" || target == "/etc" || target == home || target == "/home":
			return plan, fmt.Errorf("a sandbox may not see all of %s; install the toolchain in a folder of its own", target)
		case withinAny(target, ownPaths):
			return plan, fmt.Errorf("a sandbox cannot see %s, because it has that folder of its own; install the toolchain elsewhere", target)
		default:
			shown = append(shown, target)
		}
	}
	plan.Show = outermost(shown)
	maps.DeleteFunc(plan.Links, func(name, _ string) bool { return withinAny(name, plan.Show) || withinAny(name, ownPaths) })

	var hidden []string
	for _, path := range slices.Concat(privatePaths, hide, []string{home}) {
		target, ok := resolve(path, map[string]string{})
		if !ok || !withinAny(target, plan.Show) {
			continue
		}
		if slices.ContainsFunc(shown, func(s string) bool { return within(s, target) }) {
			if slices.Contains(hide, path) {
				return plan, fmt.Errorf("%s must be hidden from sandboxes, but it holds a toolchain", path)
			}
			continue
		}
		if slices.Contains(hide, path) || !isEmpty(target) {
			hidden = append(hidden, target)
		}
	}
	plan.Hide = outermost(hidden)
	return plan, nil
}

// resolve follows a path to its end, and notes each symbolic link on the way.
func resolve(path string, links map[string]string) (target string, ok bool) {
	if path == "" {
		return "", false
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", false
	}
	target, rest := "/", strings.Split(path, "/")
	for followed := 0; len(rest) > 0; {
		next := filepath.Join(target, rest[0])
		rest = rest[1:]
		link, err := os.Readlink(next)
		if err != nil {
			target = next
			continue
		}
		if followed++; followed > maxLinks {
			return "", false
		}
		links[next] = link
		if filepath.IsAbs(link) {
			target = "/"
		}
		rest = append(strings.Split(link, "/"), rest...)
	}
	_, err = os.Stat(target)
	return target, err == nil
}

// outermost drops the paths that lie within others.
func outermost(paths []string) (kept []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if !withinAny(path, kept) {
			kept = append(kept, path)
		}
	}
	return kept
}

func within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return within(path, dir) })
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}
