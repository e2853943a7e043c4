package grader

import (
	"context"
	_ "embed"
	"encoding/hex"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sparkler/exercises"
	"sparkler/vmm"
)

var (
	//go:embed guest/warm/usercustomize.py
	pythonHold string
	//go:embed guest/warm/compile.py
	pythonCompiler string
)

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
	orders := append([]string{"alone"}, libraries...)
	if standby.Forks {
		orders[0] = "parent"
	}
	// The tests of a job ask for the same one again and again.
	key := fmt.Sprintf("%#v %q", standby, orders)
	if last := b.lastStandby.Load(); last != nil && last.key == key {
		return last.warmth, message
	}
	standby.Files = pythonStandbyFiles(b.tools, orders)
	made := &madeStandby{key, standby.Warmth()}
	b.lastStandby.Store(made)
	return made.warmth, message
}

type madeStandby struct {
	key    string
	warmth vmm.Warmth
}

func pythonStandbyFiles(t toolchain, orders []string) []vmm.File {
	files := []vmm.File{
		{Path: pythonSiteDir + "/orders", Data: []byte(strings.Join(orders, " "))},
		{Path: pythonSiteDir + "/usercustomize.py", Data: []byte(pythonHold)},
	}
	if t.compiledHold != nil {
		files = append(files, t.compiledHold()...)
	}
	for _, file := range pythonSiteFiles() {
		if path.Base(file.Path) == "sitecustomize.py" {
			files = append(files, vmm.File{Path: file.Path, Data: slices.Concat(file.Data, []byte(pythonGuard))})
		} else if len(orders) > 1 {
			files = append(files, file)
		}
	}
	return files
}

// compileHold has the host's Python compile pythonHold once, which would be a
// tenth of each standby's start. Another version of Python passes the file by.
func compileHold(program string) func() []vmm.File {
	return sync.OnceValue(func() []vmm.File {
		tag, digits, _ := strings.Cut(ask(context.Background(), program, "-I", "-S", "-c", pythonCompiler, pythonHold), " ")
		data, err := hex.DecodeString(digits)
		if err != nil || len(data) == 0 {
			return nil
		}
		return []vmm.File{{Path: pythonSiteDir + "/__pycache__/usercustomize." + tag + ".pyc", Data: data}}
	})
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

// CommonStandbys lists the standbys that the usual Python programs ask for, to be kept in a snapshot.
func (g *Grader) CommonStandbys() (standbys []vmm.Warmth) {
	plan := func(code string, pictures bool) *build {
		b, _ := g.plan(Program{Language: python.id, Files: []exercises.File{{Name: exercises.MainFile(python.id), Content: code}}, Pictures: pictures})
		return b
	}
	plain, shown, data := plan("", false), plan("", true), plan("import pandas, matplotlib.pyplot", true)
	if plain == nil || plain.cold {
		return nil
	}
	for _, cmd := range []vmm.Command{
		plain.warmed(plain.command(vmm.Piped)), plain.warmed(commandFor(plain, vmm.Piped, exercises.Test{})),
		shown.warmed(shown.consoleCommand(true)), data.warmed(data.consoleCommand(true)),
	} {
		standbys = append(standbys, cmd.Warm)
	}
	return standbys
}
