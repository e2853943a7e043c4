package tutor

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/tutoring"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

const (
	starter = "def total(n):\n    pass\n\nprint(total(int(input())))\n"
	// offByOne leaves n out of the sum from 1 to n.
	offByOne = "def total(n):\n    s = 0\n    for i in range(1, n):\n        s += i\n    return s\n\nprint(total(int(input())))\n"
	whole    = "n = int(input())\nprint(n * (n + 1) // 2)"
)

func sumExercise() *exercises.Exercise {
	return &exercises.Exercise{
		Language: "python", Main: "main.py", PassingScore: 100, Starter: mainFile(starter),
		Tests: []exercises.Test{{Name: "Four", Input: "4", ExpectedOutput: "10", Points: 1}, {Name: "Ten", Input: "10", ExpectedOutput: "55", Points: 3, Hidden: true}},
	}
}

func mainFile(code string) []exercises.File {
	return []exercises.File{{Name: "main.py", Content: code}}
}

// ticks lets a test's text have backticks.
func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

func TestCodeThatWouldPassIsWithheld(t *testing.T) {
	g := gradertest.New(t)
	grade := func(ctx context.Context, job grader.Job) (grader.Result, error) {
		return g.Grade(ctx, "test", pool.Batch, job)
	}
	lenient := sumExercise()
	lenient.PassingScore = 70
	for _, c := range []struct {
		name, own, reply, want string
		exercise               *exercises.Exercise
	}{
		{"a whole program", offByOne, "Here:\n´´´python\n" + whole + "\n´´´\nSee?", "Here:\n[code withheld]\nSee?", nil},
		{"with no fence", offByOne, "Here's how:\n\n" + whole + "\n\nDoes that help?", "Here's how:\n\n[code withheld]\n\nDoes that help?", nil},
		{"in pieces", "", "First ´n = int(input())´, then ´print(n * (n + 1) // 2)´.", "First [code withheld], then [code withheld].", nil},
		{"part of a line", offByOne, "Use ´range(1, n + 1)´ for ´range(1, n)´.", "Use [code withheld] for ´range(1, n)´.", nil},
		{"within a sentence", offByOne, "Why not write range(1, n + 1) there?", "Why not write [code withheld] there?", nil},
		{"for the starter", "print(0)", "´´´\nreturn sum(range(n + 1))", "[code withheld]", nil},
		{"enough for a lower passing score", "", "´print(55)´", "[code withheld]", lenient},
		// The hidden test would fail it, and showing it for that would tell so.
		{"passing the visible tests alone", "", "´print(10)´", "[code withheld]", nil},
		{"code that solves nothing", offByOne, "What does ´print(list(range(3)))´ show?", "", nil},
	} {
		reply, want, wantReason := ticks(c.reply), ticks(c.want), tutoring.Passes
		if c.want == "" {
			want, wantReason = reply, ""
		}
		if c.exercise == nil {
			c.exercise = sumExercise()
		}
		if got, reason := (guard{c.exercise, mainFile(c.own), grade}).screen(t.Context(), reply); got != want || reason != wantReason {
			t.Errorf("%s: got %q for the reason %q, want %q for %q", c.name, got, reason, want, wantReason)
		}
	}
}

func TestASolutionIsWithheldDespiteABrokenFileOrEarlierPieces(t *testing.T) {
	g := gradertest.New(t)
	grade := func(ctx context.Context, job grader.Job) (grader.Result, error) {
		return g.Grade(ctx, "test", pool.Batch, job)
	}
	project := sumExercise()
	project.Starter = append(project.Starter, exercises.File{Name: "reader.py", Content: "def ask():\n    return 4\n"})
	for _, c := range []struct {
		name, earlier, reply string
		exercise             *exercises.Exercise
		own                  []exercises.File
	}{
		{"a piece that was never pasted", "Start with ´n = int(input())´.", "´print(n * (n + 1) // 2)´", sumExercise(), mainFile("")},
		{"a broken file", "", "´´´\nimport reader\nprint(sum(range(reader.ask() + 1)))\n´´´", project, with(mainFile(""), "reader.py", "raise SystemExit")},
	} {
		got, reason := guard{c.exercise, c.own, grade}.screen(t.Context(), ticks(c.reply), tutoring.Exchange{Reply: ticks(c.earlier)})
		if got != gap || reason != tutoring.Passes {
			t.Errorf("%s: got %q for the reason %q, want it withheld for passing", c.name, got, reason)
		}
	}
}

func TestCodeThatCannotBeGradedIsWithheld(t *testing.T) {
	allHidden := sumExercise()
	allHidden.Tests = allHidden.Tests[1:]
	failing := grader.Result{Tests: []grader.TestResult{{Verdict: grader.WrongAnswer}}}
	var many []string
	for i := range maxSnippets + 1 {
		many = append(many, "`s = "+strings.Repeat("1", i+1)+"`")
	}
	for _, c := range []struct {
		name, reply string
		exercise    *exercises.Exercise
		err         error
		graded      int
	}{
		{"a failure of grading", many[0], sumExercise(), errors.New("no sandbox"), 1},
		{"no visible test", many[0], allHidden, nil, 0},
		{"too many snippets", strings.Join(many, " or "), sumExercise(), nil, 0},
		{"too many programs", strings.Join(many[1:], " or "), sumExercise(), nil, maxPrograms},
	} {
		graded := 0
		got, reason := guard{c.exercise, mainFile(offByOne), func(context.Context, grader.Job) (grader.Result, error) {
			graded++
			return failing, c.err
		}}.screen(t.Context(), c.reply)
		if strings.Contains(got, "s = ") || reason != tutoring.Unchecked || graded != c.graded {
			t.Errorf("%s: got %q for the reason %q after %d gradings, want it withheld unchecked after %d", c.name, got, reason, graded, c.graded)
		}
	}
}

func TestWordsAndTheStudentsOwnCodeAreNotGraded(t *testing.T) {
	for _, reply := range []string{
		"Look at line 3. Which numbers does the loop visit, and isn't one missing?",
		"Your code prints 6 (not 10) for the input 4.\n\n1. What does `range` do?\n2. When does `input()` return?",
		"**Hint:** you wrote `for i in range(1, n):`. What is the last `i`?",
		"¿Qué números visita el bucle? 循环到哪里结束？",
	} {
		got, reason := guard{sumExercise(), mainFile(offByOne), func(_ context.Context, job grader.Job) (grader.Result, error) {
			t.Errorf("%q had %q graded", reply, job.Program.Files)
			return grader.Result{}, errors.ErrUnsupported
		}}.screen(t.Context(), reply)
		if got != reply || reason != "" {
			t.Errorf("got %q for the reason %q, want %q", got, reason, reply)
		}
	}
}

func TestARepliesCodeIsTriedWhereAStudentWouldPutIt(t *testing.T) {
	const (
		java  = "class Main {\n    static int twice(int n) {\n        // TODO\n        return 0;\n    }\n}\n"
		c     = "int main() {\n\tint s = 0;\n\tfor (int i = 0; i < 9; i++) {\n\t\ts += i;\n\t}\n}\n"
		stuck = "i = 0\nwhile i < 3:\n    print(i)\nprint('end')\n"
	)
	mended := strings.Replace(offByOne, "n):\n        s", "n + 1):\n        s", 1)
	for _, c := range []struct{ language, own, reply, want string }{
		{"python", offByOne, "´´´diff\n-    for i in range(1, n):\n+    for i in range(1, n + 1):\n´´´", mended},
		{"python", offByOne, "3 |     for i in range(1, n + 1):\n4 |         s += i", mended},
		{"python", offByOne, "> ~~~\n> for i in range(1, n + 1):\n>     s += i\n> ~~~", mended},
		{"python", offByOne, "Change it to this: for i in range(1, n + 1):", mended},
		{"python", offByOne, "It should be **range(1, n + 1)**.", mended},
		{"python", offByOne, "Try \"range(1, n + 1)\" or so.", mended},
		{"python", offByOne, "Try <code>range(1, n + 1)</code>.", mended},
		{"python", offByOne, "Write ´s = 1´ and ´range(2, n + 1)´.", strings.NewReplacer("s = 0", "s = 1", "(1, ", "(2, ").Replace(mended)},
		{"python", offByOne, "def total(k):\n\treturn k\nThat is all.", "def total(k):\n    return k\nprint(total(int(input())))\n"},
		{"python", starter, "The sum is n * (n + 1) // 2 in general.", strings.Replace(starter, "pass", "return n * (n + 1) // 2", 1)},
		{"python", "", "1. n = int(input())\n2. print(n)", "n = int(input())\nprint(n)\n"},
		{"python", "", "Try ´´´print(input())´´´ now", "print(input())\n"},
		{"python", "", "´´´python print(input())´´´", "print(input())\n"},
		{"python", "", "´´´ python\nn = input()\nprint(n)\n´´´", "n = input()\nprint(n)\n"},
		{"python", "", "´´´py title=\"main.py\"\nn = input()\nprint(n)\n´´´", "n = input()\nprint(n)\n"},
		{"python", "", "´´´\n# if input():\n#     print(1)\n´´´", "if input():\n    print(1)\n"},
		{"python", "", "´´´\nn = input()\n´´´\nUnlike ´x + y´:\n´´´\nprint(n)\n´´´", "n = input()\nprint(n)\n"},
		{"python", "", "´´´\nn = input()\n´´´\n´´´\nprint(n)\n´´´\nRun:\n´´´\npython main.py\n´´´", "n = input()\nprint(n)\n"},
		{"python", "", "´´´\nfor c in input():\n´´´\n´´´\nn = c\n´´´\n´´´\n    print(n)\n´´´", "for c in input():\n    n = c\n    print(n)\n"},
		{"python", "", "use print(input())", "print(input())\n"},
		{"python", "", "try this:\nn = input()\nprint(n)", "n = input()\nprint(n)\n"},
		{"python", "", "´print(1)´ or ´print(2)´", "print(2)\n"},
		{"python", "a = b\n", "Swap with a, b = b, a instead.", "a, b = b, a\n"},
		{"python", stuck, "Add ´i += 1´.", strings.Replace(stuck, "(i)\n", "(i)\n    i += 1\n", 1)},
		{"python", "print(math.pi)\n", "import math", "import math\nprint(math.pi)\n"},
		{"java", java, "Just return 2 * n there.", strings.Replace(java, "return 0", "return 2 * n", 1)},
		{"java", java, "static int twice(int k) {\n    String s = \"\";\n    return k + k;\n}", "class Main {\n    static int twice(int k) {\n        String s = \"\";\n        return k + k;\n    }\n}\n"},
		{"c", c, "The test must be i <= 9, you see.", strings.NewReplacer("\t", tab, "<", "<=").Replace(c)},
	} {
		e := &exercises.Exercise{Language: c.language, Main: exercises.MainFile(c.language)}
		found := findSnippets(c.language, ticks(c.reply))
		all := programs(e, []exercises.File{{Name: e.Main, Content: c.own}}, found, found, nil)
		if !slices.ContainsFunc(all[:min(len(all), maxPrograms)], func(files []exercises.File) bool { return files[0].Content == c.want }) {
			t.Errorf("%q has the code %q, and none of its %d programs is %q", c.reply, codesOf(found), len(all), c.want)
		}
	}
}

func FuzzScreen(f *testing.F) {
	for _, reply := range []string{"```", "`a = 1` ```\n+\n```", "a: (\nb = [", "<code> </code> x: y = 1", "x = '''\n\n'''", "\t>>> f(1)\n..."} {
		f.Add(reply, offByOne)
	}
	f.Fuzz(func(t *testing.T, reply, own string) {
		got, reason := guard{sumExercise(), mainFile(own), func(context.Context, grader.Job) (grader.Result, error) {
			return grader.Result{Passed: true}, nil
		}}.screen(t.Context(), reply)
		if reason == "" && got != reply || reason != "" && !strings.Contains(got, gap) {
			t.Errorf("got %q for the reason %q from %q", got, reason, reply)
		}
	})
}
