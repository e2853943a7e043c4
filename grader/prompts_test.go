package grader_test

import (
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
)

func TestPromptsMayBeLeftOutOrWrittenIn(t *testing.T) {
	inEach(t, map[string]string{
		"python": `w = int(input("Wide? ")); print("ok"); h = int(input("High? ")); print(w * h)`,
		"javascript": `const rl = require("readline").createInterface({input: process.stdin, output: process.stdout});
			rl.question("Wide? ", w => { console.log("ok"); rl.question("High? ", h => { console.log(w * h); rl.close(); }); });`,
		"java": `Scanner in = new Scanner(System.in); System.out.print("Wide? "); int w = in.nextInt();
			System.out.print("ok\nHigh? "); System.out.println(w * in.nextInt());`,
		"cpp": `int w, h; std::cout << "Wide? "; std::cin >> w; std::cout << "ok\nHigh? "; std::cin >> h; std::cout << w * h << "\n";`,
		"c":   `int w, h; printf("Wide? "); scanf("%d", &w); printf("ok\nHigh? "); scanf("%d", &h); printf("%d\n", w * h);`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		const seen = "Wide? 9\nok\nHigh? 2\n18\n"
		r := expect(t, g, grader.Job{Program: p, Tests: tests(
			"9\n2", "ok\n18", "9\n2", "ok\n19", "9\n2", "Wide? ok\nHigh? 18", "9\n2", seen,
		)}, passed, wrong, passed, passed)
		for _, test := range r.Tests[:2] {
			equal(t, "transcript", test.Transcript, seen)
			equal(t, "output", test.ActualOutput, "ok\n18\n")
		}
	})
}

func TestWhatWorksWhenTypedWorksWhenGraded(t *testing.T) {
	inEach(t, map[string]string{
		"java":   `int a = new Scanner(System.in).nextInt(); int b = new Scanner(System.in).nextInt(); System.out.println(a + b);`,
		"python": `import os; print(int(os.read(0, 99)) + int(os.read(0, 99)))`,
		"javascript": `import { createInterface } from "node:readline/promises";
const rl = createInterface({input: process.stdin, output: process.stdout});
const a = await rl.question("a: "), b = await rl.question("b: ");
console.log(+a + +b); rl.close();`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		// The crash on piped input would only mislead, so the wrong answer is shown.
		r := expect(t, g, grader.Job{Program: p, Tests: tests("3\n8\n", "11", "3\n8\n", "12")}, passed, wrong)
		equal(t, "output", r.Tests[1].ActualOutput, "11\n")
	})
}

func TestAnAnswerBetweenTwoReadsIsNotAPrompt(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for _, c := range []struct{ code, input, right, wrong string }{
		{"import sys\nfor line in sys.stdin: print(int(line) * 2, end=' ')", "1\n2\n3", "2 4 6", "6"},
		{"for _ in range(int(input('How many? '))): print(input().upper(), end=' ')", "3\na\nb\nc", "A B C", "A C"},
		{"for _ in range(3): print(int(input('Next? ')) * 2, end=' ')", "1\n2\n3", "2 4 6", "2 6"},
		{"import sys\nn = int(input('Side')); print('area', n * n, end=''); sys.stdin.read()", "3", "area 9", "area"},
		{"t = 0\ntry:\n  while True: t += int(input('> '))\nexcept EOFError: print(t)", "1\n2", "3", "1 2 3"},
	} {
		expect(t, g, grader.Job{Program: script("python", c.code), Tests: tests(c.input, c.right, c.input, c.wrong)}, passed, wrong)
	}
}

func TestAnExerciseCanDemandItsPrompts(t *testing.T) {
	t.Parallel()
	job := grader.Job{Program: script("python", `n = int(input("Side? ")); print(n * n)`), Tests: tests("9", "81", "9", "Side? 81")}
	g := gradertest.New(t)
	equal(t, "transcript", expect(t, g, job, passed, passed).Tests[0].Transcript, "Side? 9\n81\n")
	job.Prompts = exercises.PromptsExact
	expect(t, g, job, wrong, passed)
}

func TestPromptsBetweenTheValuesOfOneLineMayBeLeftOut(t *testing.T) {
	inEach(t, map[string]string{
		"java": `Scanner in = new Scanner(System.in); System.out.print("a: "); int a = in.nextInt();
			System.out.print("b: "); System.out.println(a + in.nextInt());`,
		"cpp": `int a, b; std::cout << "a: "; std::cin >> a; std::cout << "b: "; std::cin >> b; std::cout << a + b;`,
		"c":   `int a, b; printf("a: "); scanf("%d", &a); printf("b: "); scanf("%d", &b); printf("%d", a + b);`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		expect(t, g, grader.Job{Program: p, Tests: tests("3  8", "11", "3 8", "12")}, passed, wrong)
	})
}

func TestWordsOfOneLineNeverBecomeLines(t *testing.T) {
	t.Parallel()
	p := script("python", "import sys; print(sys.stdin.readline().strip())")
	expect(t, gradertest.New(t), grader.Job{Program: p, Tests: tests("one two", "one")}, wrong)
}
