package grader

import (
	_ "embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm"
)

//go:embed guest/warm/usercustomize.py
var pythonHold string

// pythonGuard ends a standby that would not load pythonHold, and so would run its script unasked.
const pythonGuard = "\nsys.modules['site'].ENABLE_USER_SITE or sys.modules['os']._exit(1)\n"

// preloadMemory is the least limit under which libraries are preloaded. What a
// parent has loaded is not charged to its children, so a program that a tight
// limit would stop must load them itself.
const preloadMemory = 192 * vmm.MB

// pythonStandby holds the very command, less the script's arguments, at the end of
// Python's start-up. A Run has an interpreter of its own. Tests are forked from a
// parent, and so are a session's Runs if they need libraries that are slow to load.
func pythonStandby(b *build, cmd vmm.Command) (vmm.Warmth, []byte) {
	script := 1
	if len(cmd.Args) > 1 && cmd.Args[1] == "-u" {
		script++
	}
	if len(cmd.Args) <= script || cmd.Args[0] != b.tools.program || strings.HasPrefix(cmd.Args[script], "-") || !slices.Contains(cmd.Env, "PYTHONPATH="+pythonSiteDir) {
		return "", nil
	}
	runsMain := cmd.Args[script] == argument(b.main) || cmd.Args[script] == pythonCaller
	message := []byte{'-'}
	if runsMain && !slices.ContainsFunc(b.sources, watchesItsExit) {
		message[0] = '+'
	}
	for _, arg := range cmd.Args[script+1:] {
		if strings.Contains(arg, "\x00") {
			return "", nil
		}
		message = append(append(message, arg...), 0)
	}
	var libraries []string
	if runsMain && path.Dir(b.main) == "." && cmd.Limits.Memory >= preloadMemory {
		libraries = leadingLibraries(b.sources, b.main)
	}
	standby := vmm.Standby{
		Args: cmd.Args[:script+1], Env: cmd.Env, Stack: cmd.Limits.Stack, Terminal: cmd.Terminal != nil, Await: true,
		Forks: cmd.Isolated || cmd.Terminal != nil && len(libraries) > 0,
	}
	for _, file := range pythonSiteFiles() {
		if path.Base(file.Path) == "sitecustomize.py" {
			file.Data = slices.Concat(file.Data, []byte(pythonGuard))
		} else if len(libraries) == 0 {
			continue
		}
		standby.Files = append(standby.Files, file)
	}
	call := fmt.Sprintf("stand_by(forks=%s, libraries=%q.split())\n", map[bool]string{true: "True", false: "False"}[standby.Forks], strings.Join(libraries, " "))
	standby.Files = append(standby.Files, vmm.File{Path: pythonSiteDir + "/usercustomize.py", Data: []byte(pythonHold + call)})
	return standby.Warmth(), message
}

// exitWords name the means by which a program could tell that its interpreter's exit was cut short.
var exitWords = regexp.MustCompile(`\b(gc|atexit|__del__|weakref|settrace|setprofile|monitoring|addaudithook|ctypes|sqlite3|dbm|shelve|curses)\b`)

func watchesItsExit(file exercises.File) bool {
	return strings.HasSuffix(file.Name, ".py") && exitWords.MatchString(file.Content)
}

const pythonCaller = harnessDir + "/call.py"

var (
	// openingLine matches a line of Python that does nothing, or nothing but import
	// and choose the back end that draws on no screen.
	openingLine = regexp.MustCompile(`\A(?:import +([\w., ]+)|from +([\w.]+) +import +(?:[\w, *]+|\([\w,\s]+\))|` +
		`(?:matplotlib|mpl)\.use\(["'][Aa]gg["']\)|"""(?s:[^\\]*?)"""|'''(?s:[^\\]*?)''')?[ \t]*(?:#.*)?(?:\r?\n|;[ \t]*|\z)`)
	pyplotFrom = regexp.MustCompile(`\Afrom +matplotlib +import [^#;]*\bpyplot\b`)
)

// leadingLibraries returns the slow libraries that main imports before it does
// anything else. No line of the program can then tell that they were loaded already.
func leadingLibraries(sources []exercises.File, main string) (libraries []string) {
	var text string
	own := map[string]bool{}
	for _, file := range sources {
		if file.Name == main {
			text = file.Content
		}
		top, _, _ := strings.Cut(file.Name, "/")
		own[strings.TrimSuffix(top, ".py")] = true
	}
	imported := map[string]bool{}
lines:
	for text != "" {
		line := openingLine.FindStringSubmatch(text)
		if line == nil {
			break
		}
		text = text[len(line[0]):]
		for item := range strings.SplitSeq(line[1]+line[2], ",") {
			module, _, _ := strings.Cut(strings.TrimSpace(item), " ")
			top, _, _ := strings.Cut(module, ".")
			if own[top] {
				break lines
			}
			imported[top], imported[module] = true, true
		}
		if pyplotFrom.MatchString(line[0]) {
			imported["matplotlib.pyplot"] = true
		}
	}
	// Each of the others brings numpy along, and pyplot brings matplotlib.
	if imported["pandas"] {
		libraries = append(libraries, "pandas")
	}
	if imported["matplotlib.pyplot"] {
		libraries = append(libraries, "matplotlib.pyplot")
	} else if imported["matplotlib"] {
		libraries = append(libraries, "matplotlib")
	}
	if len(libraries) == 0 && imported["numpy"] {
		libraries = []string{"numpy"}
	}
	return libraries
}
