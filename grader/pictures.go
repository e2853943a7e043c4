package grader

import (
	"archive/zip"
	"bytes"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"sparkler/vmm"
)

var (
	//go:embed guest/site/*.py
	pythonSite embed.FS
	//go:embed guest/pictures/*.py guest/pictures/sparkler_pictures/*.py
	pythonPictures embed.FS
)

const pythonSiteDir = vmm.BuildDir + "/site"

// pythonSiteFiles are written for every run, so the modules that few programs
// use travel as one file, which Python opens only for those.
var pythonSiteFiles = sync.OnceValue(func() []vmm.File {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	// Writing to memory does not fail.
	for _, f := range embeddedFolder(pythonPictures, "guest/pictures/", "") {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: f.Path, Method: zip.Store})
		_, _ = entry.Write(f.Data)
	}
	_ = archive.Close()
	return append(embeddedFolder(pythonSite, "guest/site", pythonSiteDir), vmm.File{Path: pythonSiteDir + "/pictures.zip", Data: packed.Bytes()})
})

// embeddedFolder returns the files under root, to be written under dir in a sandbox.
func embeddedFolder(source embed.FS, root, dir string) (files []vmm.File) {
	// Embedded files can always be read.
	_ = fs.WalkDir(source, path.Clean(root), func(name string, entry fs.DirEntry, _ error) error {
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
		"MPLBACKEND=module://sparkler_pictures.plots",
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
