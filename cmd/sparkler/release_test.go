package main

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env, command.Stderr = append(os.Environ(), "GZIP_LEVEL=1", "SPARKLER_AGENT=", "SPARKLER_ISOLATION=jail"), t.Output()
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v", program, args, err)
	}
	return string(printed)
}

func TestThePackagesHoldAProgramThatWorksAndAllThatGoesWithIt(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("SKIPPED: the packages are made and tried by make test-all")
	}
	if _, err := exec.LookPath("dpkg-deb"); err != nil {
		t.Skip("SKIPPED: reading the .deb needs dpkg-deb")
	}
	built, dir := buildServerBinary(t).path, t.TempDir()
	output(t, "env", "MAINTAINER=R&D / IT <it@example.edu>", "../../.release/pack", filepath.Dir(built), "1.2.0-rc1", runtime.GOARCH, dir)
	deb, root := filepath.Join(dir, "sparkler_1.2.0~rc1_"+runtime.GOARCH+".deb"), filepath.Join(dir, "root")
	output(t, "dpkg-deb", "--raw-extract", deb, root)
	read := func(name string) string {
		t.Helper()
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Error(err)
		}
		return string(text)
	}
	for name, patterns := range map[string][]string{
		"DEBIAN/control":                                    {`Version: 1\.2\.0~rc1\n`, `libc6 \(>= 2\.\d+\)`, "Architecture: " + runtime.GOARCH, `\nMaintainer: R&D / IT <it@example\.edu>\n`},
		"DEBIAN/conffiles":                                  {"^/etc/sparkler/server.env\n/etc/sparkler/worker.env\n$"},
		"DEBIAN/postinst":                                   {"useradd --system"},
		"usr/lib/systemd/system/sparkler.service":           {"\nExecStart=/usr/bin/sparkler serve\n", "\nUser=sparkler\n", "\nDelegate=yes\n", "\nProtectSystem=strict\n"},
		"usr/lib/systemd/system/sparkler-worker.service":    {"\nExecStart=/usr/bin/sparkler worker\n", "\nUser=sparkler\n", "\nDelegate=yes\n"},
		"usr/share/bash-completion/completions/sparkler":    {completeWord},
		"usr/share/zsh/vendor-completions/_sparkler":        {"^#compdef"},
		"usr/share/fish/vendor_completions.d/sparkler.fish": {completeWord},
		"usr/share/doc/sparkler/copyright":                  {"Apache License", "\nhtmx.org ", "The Go Authors"},
		"usr/share/doc/sparkler/docs/install.md":            {"sparkler.banner"},
	} {
		for _, pattern := range patterns {
			if got := read(name); !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("%s: got %.2000s, want a match of %q", name, got, pattern)
			}
		}
	}
	info, err := buildinfo.ReadFile(built)
	if err != nil {
		t.Fatal(err)
	}
	licences := read("usr/share/doc/sparkler/THIRD-PARTY-LICENSES")
	for _, module := range info.Deps {
		if !strings.Contains(licences, "\n"+module.Path+" "+module.Version+"\n") {
			t.Errorf("%s is compiled in, and its licence is missing", module.Path)
		}
	}

	// The program is reached through the package's link and one more.
	program := filepath.Join(dir, "link")
	if err := os.Symlink(filepath.Join(root, "usr/bin/sparkler"), program); err != nil {
		t.Fatal(err)
	}
	answer := filepath.Join(servedFolder(t, servedExercise), "answer.py")
	if err := os.WriteFile(answer, []byte("print(input())"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := output(t, program, "grade", "--json", filepath.Join(filepath.Dir(answer), "echo.yaml"), answer); !strings.Contains(got, `"score":100`) {
		t.Errorf("got %s, want the score 100", got)
	}
	for file, command := range map[string]string{"server.env": "serve", "worker.env": "worker"} {
		help := output(t, program, command, "--help")
		for _, setting := range regexp.MustCompile(`(?m)^#(SPARKLER_\w+)=`).FindAllStringSubmatch(read("etc/sparkler/"+file), -1) {
			if !strings.Contains(help, "$"+setting[1]+")") && setting[1] != secretVariable {
				t.Errorf("%s has %s, which %q does not read", file, setting[1], command)
			}
		}
	}

	// The tarball is what "make install" lays out, and "make uninstall" leaves none of it.
	name := "sparkler-1.2.0-rc1-linux-" + runtime.GOARCH
	output(t, "tar", "-C", dir, "-xf", filepath.Join(dir, name+".tar.gz"))
	if got := output(t, filepath.Join(dir, name, "bin/sparkler"), "--version"); got != output(t, built, "version") || !strings.HasPrefix(got, "sparkler ") {
		t.Errorf("got the version %q, want that of bin/sparkler", got)
	}
	output(t, "make", "-C", "../..", "uninstall", "PREFIX=/"+name, "DESTDIR="+dir)
	if left := output(t, "find", filepath.Join(dir, name), "!", "-type", "d"); left != "" {
		t.Errorf("uninstalling left %s", left)
	}
}

func TestThePackagesMaintainerIsOneNameAndAddress(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"":                               "Unmaintained local build <nobody@sparkler.invalid>\n",
		"it@example.edu":                 "must be one line",
		"IT\nDepends: x <a@example.edu>": "must be one line",
	} {
		got, err := exec.CommandContext(t.Context(), "env", "MAINTAINER="+given, "../../.release/maintainer").CombinedOutput()
		if !strings.Contains(string(got), want) || (err == nil) != (given == "") {
			t.Errorf("%q: got %q, %v; want %q", given, got, err, want)
		}
	}
}

func TestBashCompletesFromTheTreeOfCommands(t *testing.T) {
	t.Parallel()
	program := buildServerBinary(t).path
	// Bash splits at "=", and zsh and fish do not.
	for typed, want := range map[string][]string{
		"ser":                            {"serve"},
		"key c":                          {"create"},
		"--languages serve vers":         {"version"},
		"serve --lan --log-":             {"--log-format", "--log-level"},
		"serve --isolation j":            {"jail"},
		"serve --log-format =":           {"text", "json"},
		"serve --log-format = j":         {"json"},
		"serve --log-format=j":           {"--log-format=json"},
		"setup --no-s":                   {"--no-service"},
		"completion ":                    {"bash", "zsh", "fish"},
		"serve --data ":                  nil,
		"grade --json exercise.yaml ans": nil,
	} {
		const script = `source <("$0" completion bash); COMP_WORDS=("$0" "$@") COMP_CWORD=$#; _sparkler "$0"; echo "${COMPREPLY[@]}"`
		got := strings.Fields(output(t, "bash", append([]string{"-c", script, program}, strings.Split(typed, " ")...)...))
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
