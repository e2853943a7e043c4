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
// Python's start-up. The message is the exit's sign, and then those arguments.
func pythonStandby(b *build, cmd vmm.Command) (vmm.Warmth, []byte) {
	script := 1
	if len(cmd.Args) > 1 && cmd.Args[1] == "-u" {
		script++
	}
	if len(cmd.Args) <= script || cmd.Args[0] != b.tools.program || strings.HasPrefix(cmd.Args[script], "-") ||
		!slices.Contains(cmd.Env, "PYTHONPATH="+pythonSiteDir) || strings.Contains(strings.Join(cmd.Args, ""), "\x00") {
		return "", nil
	}
	standby := vmm.Standby{
		Args: cmd.Args[:script+1], Env: cmd.Env, Stack: cmd.Limits.Stack, Terminal: cmd.Terminal != nil, Await: true, Forks: cmd.Isolated,
	}
	// The tests of a job ask for the same one again and again.
	key, held := fmt.Sprintf("%#v %d", standby, cmd.Limits.Memory), b.lastHeld.Load()
	if held == nil || held.key != key {
		held = holdPython(b, standby, cmd.Limits.Memory)
		held.key = key
		b.lastHeld.Store(held)
	}
	message := []byte{held.exit}
	for _, arg := range cmd.Args[script+1:] {
		message = append(append(message, arg...), 0)
	}
	return held.warmth, message
}

// heldPython is a standby that is fitted to a program.
type heldPython struct {
	key    string
	warmth vmm.Warmth
	// exit is '+' if the exit may be cut short.
	exit byte
}

// holdPython completes a standby, unless the program must start cold. Tests are forked from a parent, and so are a
// session's Runs if they need libraries that are slow to load.
func holdPython(b *build, standby vmm.Standby, memory int64) *heldPython {
	held := &heldPython{exit: '-'}
	if anyPython(b.sources, importsCollector) {
		return held
	}
	var libraries []string
	if script := standby.Args[len(standby.Args)-1]; script == argument(b.main) || script == pythonCaller {
		if !anyPython(b.sources, exitWords) {
			held.exit = '+'
		}
		if path.Dir(b.main) == "." && memory >= preloadMemory {
			libraries = leadingLibraries(b.sources, b.main)
		}
	}
	orders := append([]string{"alone"}, libraries...)
	if standby.Forks = standby.Forks || standby.Terminal && len(libraries) > 0; standby.Forks {
		orders[0] = "parent"
	}
	standby.Files = pythonStandbyFiles(b.tools, orders)
	held.warmth = standby.Warmth()
	return held
}

func pythonStandbyFiles(t toolchain, orders []string) []vmm.File {
	files := append(pythonStartFiles(), vmm.File{Path: pythonSiteDir + "/orders", Data: []byte(strings.Join(orders, " "))})
	if t.compiledHold != nil {
		files = append(files, t.compiledHold()...)
	}
	for _, file := range pythonSiteFiles() {
		if file.Path != pythonSiteModule && len(orders) > 1 {
			files = append(files, file)
		}
	}
	return files
}

const pythonSiteModule = pythonSiteDir + "/sitecustomize.py"

// pythonStartFiles returns the modules that every standby imports as it starts.
func pythonStartFiles() []vmm.File {
	site := pythonSiteFiles()[slices.IndexFunc(pythonSiteFiles(), func(f vmm.File) bool { return f.Path == pythonSiteModule })]
	return []vmm.File{
		{Path: site.Path, Data: slices.Concat(site.Data, []byte(pythonGuard))},
		{Path: pythonSiteDir + "/usercustomize.py", Data: []byte(pythonHold)},
	}
}

// compileHold has the host's Python compile pythonStartFiles once, which would be a
// tenth of each standby's start. Another version of Python passes the results by.
func compileHold(program string) func() []vmm.File {
	return sync.OnceValue(func() (compiled []vmm.File) {
		for _, file := range pythonStartFiles() {
			tag, digits, _ := strings.Cut(ask(context.Background(), program, "-I", "-S", "-c", pythonCompiler, string(file.Data)), " ")
			if data, err := hex.DecodeString(digits); err == nil && len(data) > 0 {
				name := strings.TrimSuffix(path.Base(file.Path), "py") + tag + ".pyc"
				compiled = append(compiled, vmm.File{Path: pythonSiteDir + "/__pycache__/" + name, Data: data})
			}
		}
		return compiled
	})
}

var (
	// importsCollector finds a program that could count the objects, and the garbage, that a standby leaves.
	importsCollector = regexp.MustCompile(`\b(import +([\w. ]+, *)*|from +)gc\b`)
	// exitWords name the means by which a program could tell that its interpreter's exit was cut
	// short, or could have its own code, or its debugger, called by the handler that does so.
	exitWords = regexp.MustCompile(`\b(gc|atexit|__del__|weakref|settrace|setprofile|monitoring|addaudithook|ctypes|sqlite3|dbm|shelve|curses|` +
		`breakpoint|[a-z]?pdb|bdb|metaclass|builtins|__builtins__)\b`)
)

func anyPython(sources []exercises.File, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(sources, func(f exercises.File) bool {
		return strings.HasSuffix(f.Name, ".py") && pattern.MatchString(f.Content)
	})
}

const pythonCaller = harnessDir + "/call.py"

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
