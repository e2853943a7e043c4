package grader

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"sparkler/vmm"
)

// pythonSite comes after the program's own folder on Python's path and before
// the standard library, so its turtle.py replaces that one and not a student's.
//
//go:embed guest/site/*.py guest/site/fonts.conf guest/site/sparkler_pictures/*.py
var pythonSite embed.FS

const pythonSiteDir = vmm.BuildDir + "/site"

var pythonSiteFiles = sync.OnceValue(func() []vmm.File { return embeddedFolder(pythonSite, "guest/site", pythonSiteDir) })

// embeddedFolder returns the files under root, to be written under dir in a sandbox.
func embeddedFolder(source embed.FS, root, dir string) (files []vmm.File) {
	// Embedded files can always be read.
	_ = fs.WalkDir(source, root, func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			data, _ := source.ReadFile(name)
			files = append(files, vmm.File{Path: dir + strings.TrimPrefix(name, root), Data: data})
		}
		return nil
	})
	return files
}

// pythonSupport returns the files and the environment that Python starts with.
// Without pictures, turtle and matplotlib work but print nothing.
func pythonSupport(pictures bool) ([]vmm.File, []string) {
	env := []string{
		"PYTHONPATH=" + pythonSiteDir, "PYTHONDONTWRITEBYTECODE=1",
		"MPLBACKEND=module://sparkler_pictures.plots", "FONTCONFIG_FILE=" + pythonSiteDir + "/fonts.conf",
		// numpy would start a thread for each of the host's cores, past the limit on threads.
		"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "NUMEXPR_NUM_THREADS=1",
		// pygame would otherwise open a window that nobody sees, and wait for ever.
		"SDL_VIDEODRIVER=x11",
	}
	if pictures {
		env = append(env, "SPARKLER_PICTURES=1")
	}
	return slices.Clone(pythonSiteFiles()), env
}

// matplotlibSettings lists what Debian's matplotlib reads from /etc, if python is the system's.
func matplotlibSettings(python string) []string {
	if !within(python, "/usr/bin") {
		return nil
	}
	return []string{"/etc/matplotlibrc"}
}
