package grader

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestToolchainsAreFoundPastShimsWithoutShowingAHome(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const binary = "\x7fELF"
	home := root + "/ada"
	for name, content := range map[string]string{
		".pyenv/shims/python3":                "#!/bin/sh\necho " + home + "/.pyenv/versions/3.12/bin/python3.12",
		".pyenv/versions/3.12/bin/python3.12": binary,
		".asdf/shims/javac":                   "#!/bin/sh\nexit 1",
		".asdf/bin/asdf":                      "#!/bin/sh\necho " + home + "/.asdf/installs/jdk/bin/$2",
		".asdf/installs/jdk/bin/javac":        binary,
		".asdf/installs/jdk/release":          "JAVA_VERSION=\"21.0.2\"\n",
		"bin/node":                            binary,
		"bin/pacman":                          binary,
	} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	h := thisHost(t.Context())
	h.bins, h.home, h.javaHome = []string{home + "/.pyenv/shims", home + "/.asdf/shims", home + "/bin"}, home, ""
	tools := h.toolchains()

	got := tools.Paths()
	if want := []string{home + "/.asdf/installs/jdk", home + "/.pyenv/versions/3.12", home + "/bin/node"}; !slices.Equal(got, want) {
		t.Errorf("got paths %q, want %q", got, want)
	}
	for _, want := range []Language{
		{ID: "java", Name: "Java", Available: true, Version: "21.0.2", REPL: true},
		{ID: "cpp", Name: "C++", Install: "sudo pacman -S gcc"},
	} {
		if !slices.Contains(tools.Languages(), want) {
			t.Errorf("got %+v, want %+v among them", tools.Languages(), want)
		}
	}
}

func TestEveryLanguageCanBeInstalledOnEveryDistribution(t *testing.T) {
	for _, l := range languages {
		for manager := range installCommands {
			if l.packages[manager] == "" {
				t.Errorf("%s has no package for %s", l.id, manager)
			}
		}
	}
}
