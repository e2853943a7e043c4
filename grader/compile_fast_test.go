package grader_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

// way is how a program's commands are expected to go.
type way struct {
	// premade counts the commands with premade files, and repeated the compilations that are done again plainly.
	premade, repeated int64
}

type fastCase struct {
	files sources
	way   way
	// want is in the output, which shows that the case tests what it is meant to.
	want string
}

// varying matches what differs between any two runs.
var varying = regexp.MustCompile(`/tmp/cc\w+\.o`)

func hasFastLinker() bool {
	return slices.ContainsFunc([]string{"gold", "mold", "lld"}, func(name string) bool {
		_, err := exec.LookPath("ld." + name)
		return err == nil
	})
}

func seenOfRun(t *testing.T, g *grader.Grader, program grader.Program) string {
	t.Helper()
	r := must(g.Run(t.Context(), t.Name(), program, "3 4\n"))(t)
	return fmt.Sprintf("%s%s\n%d bytes of stdout, exit code %d, %s", r.Stdout, varying.ReplaceAllString(r.Stderr, ""), len(r.Stdout), r.ExitCode, r.Verdict)
}

// sameAsPlain runs each case with the premade files, and with every fast path off.
func sameAsPlain(t *testing.T, language string, premade []string, cases map[string]fastCase) {
	t.Parallel()
	config := gradertest.Config(t)
	config.Premake = false
	gradertest.Need(t, grader.New(config), language)
	if made := grader.New(config).Premake(t.Context(), premade...); len(made) != len(premade) {
		t.Fatalf("got the folders %q, want one for each of %q", made, premade)
	}
	cold := config
	cold.Cold = true
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.way == (way{repeated: 1}) && !hasFastLinker() {
				t.Skip("SKIPPED: no fast linker is installed; run: sudo apt install binutils-gold")
			}
			program := c.files.program()
			program.Language = language
			g := grader.New(config)
			plain := seenOfRun(t, grader.New(cold), program)
			contains(t, "the plain run", plain, c.want)
			equal(t, "the fast run", seenOfRun(t, g, program), plain)
			equal(t, "way", way{g.Shortcuts().Premade.Load(), g.Shortcuts().Repeated.Load()}, c.way)
		})
	}
}

func TestPrecompiledHeadersAndTheLinkerCannotBeSeen(t *testing.T) {
	const stream = "#include <iostream>\n"
	sameAsPlain(t, "cpp", []string{"cpp-plain-all", "cpp-plain-iostream"}, map[string]fastCase{
		"a contest's program": {sources{"main.cpp": `/* a comment */ // and another
#include <bits/stdc++.h>
#include <iostream>
#include <unistd.h>
using namespace std;
struct Noisy { Noisy() { puts("first"); } ~Noisy() { puts("last"); } } noisy;
int deep(int n) { return n ? deep(n - 1) + 1 : 0; }
int main(int count, char **args) {
	atexit([] { cout << "at exit\n"; });
	int a, b; cin >> a >> b;
	cout << a + b << ' ' << count << args[0] << __FILE__ << __LINE__ << __COUNTER__ << __BASE_FILE__ << ' ' << rand() << ' ' << deep(50000) << endl;
	for (char **e = environ; *e; e++) puts(*e);
	thread([] { try { throw runtime_error("thrown"); } catch (exception &e) { puts(e.what()); } }).join();
	signal(SIGUSR1, [](int) { puts("signal"); }); raise(SIGUSR1);
	printf("unfinished, "); return system("echo child") + 3;
}`}, way{premade: 1}, "signal\nchild\nunfinished, at exit\nlast"},
		"two files and a crash": {sources{
			"main.cpp":  stream + "#include \"other.h\"\nint early = (std::cout << \"main\\n\", 1);\nint main() { std::cout << other << '\\n'; *(char *)\"text\" = 0; }",
			"other.h":   stream + "extern int other;",
			"other.cpp": "#include \"other.h\"\nint other = (std::cout << \"other\\n\", 2);",
		}, way{premade: 1}, "main\nother\n2\n"},
		"a global array that is too short": {sources{
			"main.cpp": stream + "int a[100];\nint main() { for (int i = 0; i < 200; i++) a[i] = i; std::cout << a[199] << std::endl; }",
		}, way{premade: 1}, "199\n"},
		"a missing include":    {sources{"main.cpp": stream + "int main() { std::map<int, int> m; }"}, way{1, 1}, "<map>"},
		"a slip":               {sources{"main.cpp": stream + "int main() { std::cout << 1 }"}, way{premade: 1}, "main.cpp:2:28: error"},
		"an error in a header": {sources{"main.cpp": stream + "int main() { std::ostream copy = std::cout; }"}, way{1, 1}, "from main.cpp:1"},
		"no main":              {sources{"main.cpp": "int mian() { return 0; }"}, way{repeated: 1}, "undefined reference to `main'"},
		"a macro first":        {sources{"main.cpp": "#define cout wcout\n" + stream + "int main() {}"}, way{}, "conflicting declaration"},
		"a header of the student's own": {sources{
			"main.cpp": "#include \"iostream\"\nint main() { puts(OWN); }", "iostream": "#include <cstdio>\n#define OWN \"mine\"",
		}, way{premade: 1}, "mine"},
	})
}

func TestOptimisedBuildsAndFunctionTestsHavePrecompiledHeaders(t *testing.T) {
	t.Parallel()
	config := gradertest.Config(t)
	program := sources{"main.cpp": "#include <iostream>\nint twice(int n) { return 2 * n; }\nint main() { std::cout << twice(2); }"}.program()
	for name, job := range map[string]grader.Job{
		"cpp-optimised-iostream": {Program: program, Optimize: true, Tests: tests("", "4")},
		"cpp-plain-call":         {Program: program, Tests: []exercises.Test{{Name: "a", Call: &exercises.Call{Expression: "twice(2)", Returns: "4"}}}},
	} {
		g := grader.New(config)
		gradertest.Need(t, g, "cpp")
		folders := g.Premake(t.Context(), name)
		equal(t, "folders made for "+name, len(folders), 1)
		expect(t, g, job, grader.Passed)
		equal(t, "the way of "+name, way{g.Shortcuts().Premade.Load(), g.Shortcuts().Repeated.Load()}, way{premade: 1})
	}
}

// GCC passes over a precompiled header that does not suit its options, and says nothing.
func TestGCCAcceptsThePrecompiledHeader(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "cpp")
	folders := g.Premake(t.Context(), "cpp-plain-iostream")
	equal(t, "folders made", len(folders), 1)
	command := "echo '#include <iostream>' >a.cpp; g++ -std=gnu++17 -fsigned-char -pthread -H -fsyntax-only -isystem " + folders[0] + " a.cpp 2>&1"
	job := grader.Job{Program: script("cpp", ""), Tests: []exercises.Test{{Name: "a", Command: command + " | head -1", ExpectedOutput: "! " + folders[0] + "/iostream.gch"}}}
	expect(t, g, job, grader.Passed)
}

func TestTheLinkerCannotBeSeenInC(t *testing.T) {
	sameAsPlain(t, "c", nil, map[string]fastCase{
		"a crash": {sources{"main.c": `#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) { double a; scanf("%lf", &a); printf("%.2f\nlost", sqrt(a)); abort(); }`}, way{}, "1.73\n"},
		"a compiler's error": {sources{"main.c": "int main(void) { return missing; }"}, way{}, "undeclared"},
		"a linker's error":   {sources{"main.c": "int f(void);\nint main(void) { return f(); }"}, way{repeated: 1}, "undefined reference to `f'"},
		"defined twice":      {sources{"main.c": "int x;\nint main(void) { return 0; }", "x.c": "int x;"}, way{repeated: 1}, "multiple definition"},
	})
}

func TestJavasFastStartsCannotBeSeen(t *testing.T) {
	t.Parallel()
	busy := sources{"Compiler.java": "class Compiler { static String name = \"mine\"; }", "Main.java": `import java.util.*;
public class Main {
	enum Day { MON, TUE, WED, THU }
	static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
	public static void main(String[] args) throws Exception {
		System.out.println(new Object().hashCode() + " " + new HashSet<>(List.of(Day.values())));
		Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("at exit")));
		Scanner in = new Scanner(System.in);
		System.out.println(in.nextInt() + in.nextInt() + " é " + Compiler.name + args.length + deep(5000) + new Random(1).nextInt());
		System.out.println(Runtime.getRuntime().maxMemory() + " " + new TreeMap<>(System.getProperties()) + new TreeMap<>(System.getenv()));
		try { deep(-1); } catch (StackOverflowError e) { System.out.println("too deep"); }
		new ProcessBuilder("echo", "child").inheritIO().start().waitFor();
		for (String name : List.of("Main", "Main$Day")) System.out.println(Arrays.hashCode(Main.class.getResourceAsStream(name + ".class").readAllBytes()));
		List.of(1).forEach(n -> Integer.parseInt("x" + n));
	}
}`}.program()
	// What the compiler rehearsed on must be unknown to it, and its JVM must load nothing that the program names.
	faulty := sources{
		"Main.java": "public class Café { public static void main(String[] a) { Scanner in; Usual u; Compiler.rehearse(); java.sql.Date d; } }",

		"META-INF/services/java.nio.file.spi.FileSystemProvider": "Missing\n",
	}.program()

	config := gradertest.Config(t)
	config.Pool, config.Cold = pool.New(sandboxtest.Backend(t, config.Toolchains.Paths()...), pool.Config{Warm: 1}), true
	t.Cleanup(config.Pool.Close)
	cold := grader.New(config)
	gradertest.Need(t, cold, "java")
	config.Cold = false
	g := grader.New(config)
	equal(t, "folders made", len(g.Premake(t.Context(), "java-")), 1)
	cases := []struct {
		program     grader.Program
		want, plain string
	}{{program: busy, want: "too deep\nchild\n"}, {program: faulty, want: "symbol:   class Usual\n  location: class Café"}}
	for i, c := range cases {
		cases[i].plain = seenOfRun(t, cold, c.program)
		contains(t, "the plain run", cases[i].plain, c.want)
		equal(t, "the run after javac from its archive", seenOfRun(t, g, c.program), cases[i].plain)
	}
	equal(t, "starts from the archive", g.Shortcuts().Premade.Load(), 2)
	for _, c := range cases {
		sandboxtest.Eventually(t, "a compiler has rehearsed", func() bool { s := config.Pool.Stats(); return s.Warm > 0 && s.Starting == 0 })
		equal(t, "the run after a warm compiler", seenOfRun(t, g, c.program), c.plain)
	}
	equal(t, "warm compilers", g.Shortcuts().Rehearsed.Load(), 2)
	equal(t, "compilations repeated", g.Shortcuts().Repeated.Load(), 0)
}

func TestNodesSnapshotCannotBeSeen(t *testing.T) {
	once := way{premade: 1}
	sameAsPlain(t, "javascript", []string{"javascript-snapshot"}, map[string]fastCase{
		"what it is": {sources{"main.js": `console.log(require.main === module, process.argv, process.execArgv, process.env, process.cwd(), module.paths, Object.keys(require.cache));
console.log(Object.keys(globalThis), process.getActiveResourcesInfo(), new Error("here").stack.replace(/\S+(\.js|_load) \(node:/g, "(node:"), process.stdout.bytesWritten, require("v8").getHeapStatistics().heap_size_limit);
process.on("exit", (code) => console.log("at exit", code)); process.exitCode = 3;`}, once, "at exit 3"},
		"input":    {sources{"main.js": `require("readline").createInterface({ input: process.stdin }).on("line", (line) => console.log(line.split(" ")))`}, once, "[ '3', '4' ]"},
		"a crash":  {sources{"main.js": "console.log('x'.repeat(200000));\nnull.name;"}, once, "main.js:2"},
		"a module": {sources{"main.js": `import { n } from "./fs.js"; console.log(await n, import.meta.url); throw new Error("late")`, "fs.js": "export const n = 7"}, once, "7 file:///work/main.js"},
		"children and signals": {sources{"main.js": `const { Worker, isMainThread } = require("worker_threads");
if (process.send || !isMainThread) console.log("other", process.execArgv);
else require("child_process").fork("main.js").on("exit", () => new Worker("./main.js", { stdout: true }).on("exit", () => {
	process.once("SIGTERM", () => { console.log("signal"); process.kill(process.pid) }); process.kill(process.pid); setTimeout(() => {}, 9000) }));`}, once, "signal"},
		"recursion": {sources{"main.js": `let n = 0; const f = () => { n++; f() }; try { f() } catch (e) { console.log(e.name, Math.round(n / 1000)) }`}, once, "RangeError"},
	})
}

func TestEachNodeHasItsOwnRandomNumbers(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "javascript")
	g.Premake(t.Context(), "javascript-snapshot")
	job := grader.Job{Program: script("javascript", "console.log(Math.random())"), Tests: tests("", "a", "", "b")}
	result := expect(t, g, job, grader.WrongAnswer, grader.WrongAnswer)
	equal(t, "starts from the snapshot", g.Shortcuts().Premade.Load() >= 2, true)
	equal(t, "the same number", result.Tests[0].ActualOutput == result.Tests[1].ActualOutput, false)
}
