package mistake_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/mistake"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

// kind is one mistake with programs that make it under different names and numbers.
type kind struct {
	general  string
	programs []string
}

func is(general string, programs ...string) kind { return kind{general, programs} }

func javaMain(body string) string {
	return "public class Main { public static void main(String[] args) {\n" + body + "\n} }\n"
}

func cMain(body string) string { return "int main(void) {\n" + body + "\n}\n" }

// Each program is really run. The first is run as the editor does it, on a terminal, and the others on a test.
var kinds = map[string][]kind{
	"python": {
		is("NameError: name '…' is not defined", "total = 1\nprint(totl)", "def f():\n    return x2\nprint('Error: no')\nf()"),
		is("SyntaxError: expected ':'", "if True\n    pass", "\n\nfor i in range(3)\n    pass"),
		is("SyntaxError: '(' was never closed", "print(1", "x = 1\ny = int(input()\n"),
		is("IndentationError: expected an indented block", "if True:\npass", "\ndef f():\nreturn 1"),
		is("ValueError: invalid literal for int(): '…'", `int("it's")`, "int(input())"),
		is("TypeError: unsupported operand type(s) for +: 'int' and 'str'", "1 + 'a'", "n = 5\nn + input()"),
		is("TypeError: …() is missing an argument", "def f(a): pass\nf()", "class A:\n    def area(self, w, h): pass\nA().area()"),
		is("KeyError: …", "{}['a']", "try:\n    [][0]\nexcept IndexError:\n    {}[(1, 2)]"),
		is("ZeroDivisionError: division by zero", "1 / 0", "1.5 // 0"),
		is("RecursionError: maximum recursion depth exceeded", "def f(): f()\nf()", "def g(n): return n < 0 or g(n + 1)\ng(1)"),
		is("Runs out of time.", "while True: pass", "n = 1\nwhile n: n = 2"),
		is("Runs out of memory.", "x = 'a' * 2**40", "x = [0] * 10**11"),
		is("Prints far too much.", "while True: print('a' * 999)", "while True: print('b' * 5000)"),
		is("Ends with an exit code that is not 0.", "raise SystemExit(2)", "import sys\nprint('ValueError: no')\nsys.exit(3)"),
	},
	"javascript": {
		is("ReferenceError: … is not defined", "console.log(totl)", "function f() { return x2 }\nf()"),
		is("TypeError: … is not a function", "'a'.reverse()", "const o = {a: {}}\no.a.b(1)"),
		is("TypeError: Cannot read properties of undefined (reading '…')", "[][0].length", "let a\na[3]"),
		is("SyntaxError: Unexpected token ')'", "f(1 +)", "\nif (1 < ) {}"),
		is("RangeError: Maximum call stack size exceeded", "(function f() { f() })()", "const g = n => g(n + 1)\ng(1)"),
		is("Throws a value that nothing catches.", "throw 'no'", "throw 4"),
	},
	"java": {
		is("Does not compile: cannot find symbol: variable …", javaMain("System.out.println(totl);"), javaMain("\nint a = b2 + 1;")),
		is("Does not compile: ';' expected", javaMain("int a = 1"), javaMain("\nSystem.out.println()")),
		is("ArrayIndexOutOfBoundsException: Index … out of bounds for length …", javaMain("int a = args[-1].length();"), javaMain("int[] a = new int[3]; a[3]++;")),
		is("NullPointerException", javaMain(`System.out.print("Sum: "); String s = null; s.length();`), javaMain("int[] a = null; a[0] = 1;")),
	},
	"c": {
		is("Does not compile: '…' undeclared", cMain("int total; return totl;"), cMain("\nx2 = 1;")),
		is("Does not compile: expected ';'", cMain("int a = 1\nreturn a;"), cMain("int b;\nb = 2\nb++;")),
		is("Does not compile: undefined reference to '…'", "int f(void);\n"+cMain("return f();"), "void go(int);\n"+cMain("go(1);")),
		is("Segmentation fault.", cMain("int *p = 0; return *p;"), "int f(int n) { return f(n + 1) + 1; }\n"+cMain("return f(0);")),
		is("Aborts: Assertion '…' failed", "#include <assert.h>\n"+cMain("assert(1 > 2);"), "#include <assert.h>\n"+cMain("int n = 0; assert(n);")),
	},
	"cpp": {
		is("Does not compile: '…' was not declared in this scope", cMain("int total; return totl;"), cMain("\ncout << 1;")),
		is("Throws std::out_of_range.", "#include <array>\n"+cMain("std::array<int, 2>().at(5);"), "#include <array>\n"+cMain("std::array<char, 1>().at(1);")),
	},
}

func exercise(language string, tests ...exercises.Test) *exercises.Exercise {
	return &exercises.Exercise{
		Language: language, Main: exercises.MainFile(language), Tests: tests, TimeLimit: 5 * time.Second, RunTimeLimit: 5 * time.Second, OutputLimit: 64,
	}
}

func graded(t *testing.T, g *grader.Grader, e *exercises.Exercise, code string) mistake.Mistake {
	t.Helper()
	result, err := g.Grade(t.Context(), t.Name(), pool.Check, grader.NewJob(e, []exercises.File{{Name: e.Main, Content: code}}))
	if err != nil {
		t.Fatal(err)
	}
	return mistake.OfResult(e.Language, result, e.Tests)
}

func ran(t *testing.T, g *grader.Grader, e *exercises.Exercise, code string) mistake.Mistake {
	t.Helper()
	var output bytes.Buffer
	console, err := g.StartConsole(t.Context(), t.Name(), t.Name(), grader.NewProgram(e, []exercises.File{{Name: e.Main, Content: code}}), &output)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := console.Wait()
	if err != nil {
		t.Fatal(err)
	}
	return mistake.OfRun(e.Language, outcome, output.String())
}

func TestTheSameErrorHasOneKeyOnARunAndOnATest(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for language, all := range kinds {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			gradertest.Need(t, g, language)
			seen := map[string]bool{}
			for _, k := range all {
				e := exercise(language, exercises.Test{Name: "One", Input: "3 4", ExpectedOutput: "7", Points: 1})
				if k.general == "Runs out of time." {
					e.TimeLimit, e.RunTimeLimit = 200*time.Millisecond, 200*time.Millisecond
				}
				first := ran(t, g, e, k.programs[0])
				if first.General != k.general || seen[first.Key] {
					t.Errorf("%q: got %+v, want %q with a key of its own", k.programs[0], first, k.general)
				}
				seen[first.Key] = true
				for _, program := range k.programs[1:] {
					if got := graded(t, g, e, program); got.General != k.general || got.Key != first.Key {
						t.Errorf("%q: got %+v, want %q with the key %s", program, got, k.general, first.Key)
					}
				}
			}
		})
	}
}

func TestWrongOutputIsNamedByTheFirstTestThatShowsIt(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	e := exercise("python",
		exercises.Test{Name: "Secret", Input: "14", ExpectedOutput: "7", Points: 1, Hidden: true},
		exercises.Test{Name: "Zero", Input: "0", ExpectedOutput: "0", Points: 1},
		exercises.Test{Name: "Ten", Input: "10", ExpectedOutput: "5", Points: 1},
	)
	keys := map[string]string{}
	for _, c := range []struct{ code, text, forStudent string }{
		{"n = int(input())\nprint(n and n / 2)", "Test 3 prints 5.0, not 5.", "The test “Ten” prints 5.0, not 5."},
		{"n = int(input('Number? '))\nprint(n * 0.5 if n else 0, '')", "Test 3 prints 5.0, not 5.", ""},
		{"print(int(input()) // 5)", "Test 3 prints 2, not 5.", ""},
		{"print('Half:', int(input()) // 2)", "Test 2 prints “Half: 0”, not 0.", ""},
		{"", "Test 2 prints nothing.", ""},
		{"print(input())\nprint('Bye')", "Test 2 prints an extra line, “Bye”.", ""},
		{"print(min(5, int(input('Number? '))))", "Test 1 prints 5, not 7.", "The hidden test “Secret” does not pass."},
		{"print(input()[0] == '1' and 5 or 0)", "Test 1 prints 5, not 7.", ""},
		{"print({'0': 0, '10': 5}[input()])", "KeyError: '14'", "The hidden test “Secret” does not pass."},
		{"print(int(input()) // 2)", "", ""},
	} {
		got := graded(t, g, e, c.code)
		if got.Text != c.text || c.forStudent != "" && got.ForStudent(true) != c.forStudent {
			t.Errorf("%q: got %q and %q, want %q and %q", c.code, got.Text, got.ForStudent(true), c.text, c.forStudent)
		}
		if got.Hidden && got.ForStudent(false) != "" {
			t.Errorf("%q: got %q for a student who may not know the verdict, want nothing", c.code, got.ForStudent(false))
		}
		for text, key := range keys {
			if (text == got.Text) != (key == got.Key) {
				t.Errorf("got the keys %s for %q and %s for %q", key, text, got.Key, got.Text)
			}
		}
		keys[got.Text] = got.Key
	}
}

func TestAWrongOutputIsNamedByWhatWasPrintedAndNotByWhatWasTyped(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for _, c := range []struct{ input, expected, code, text string }{
		{"4", "2", "print(14)", "Test 1 prints 14, not 2."},
		{"a\nb", "a\nb", "print('a\\nc')", "Test 1 prints “c” on line 2, not “b”."},
		{"a\nb", "a\nb", "for _ in 1, 2: print(input().upper())", "Test 1 prints “A” on line 1, not “a”."},
		{"3", "Side? 3\n9", "print(int(input('Side? ')) * 2)", "Test 1 prints 6 on line 2, not 9."},
	} {
		for _, hidden := range []bool{false, true} {
			e := exercise("python", exercises.Test{Name: "One", Input: c.input, ExpectedOutput: c.expected, Points: 1, Hidden: hidden})
			if got := graded(t, g, e, c.code).Text; got != c.text {
				t.Errorf("%q, hidden %t: got %q, want %q", c.code, hidden, got, c.text)
			}
		}
	}
}

func TestALongLineIsQuotedWhereItDiffers(t *testing.T) {
	t.Parallel()
	start := "Total\n" + strings.Repeat("é", 100)
	result := grader.Result{Tests: []grader.TestResult{{Name: "Long", Verdict: grader.WrongAnswer, ActualOutput: start + "x", ExpectedOutput: start}}}
	lead := "“…" + strings.Repeat("é", 24)
	if got, want := mistake.OfResult("c", result, nil).Text, "Test 1 prints "+lead+"x” on line 2, not "+lead+"”."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
