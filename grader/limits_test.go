package grader_test

import (
	"strings"
	"testing"
	"time"

	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
)

// Each program counts an even number down to 0, and otherwise misbehaves.
func TestALimitEndsOneTestAndKeepsItsOutput(t *testing.T) {
	inEach(t, map[string]string{
		"python": `s = input()
while s == "flood": print("x" * 50)
if s == "hoard": kept = [bytes([n % 9]) * 99999 for n in range(99999)]
if s == "grab": [0] * 2**50
n = int(s); print("counting")
while n != 0: n -= 2
print("even")`,
		"javascript": `const s = require("fs").readFileSync(0, "utf8").trim(), kept = [];
			while (s === "flood") console.log("x".repeat(50));
			while (s === "hoard") kept.push(new Array(99999).fill(1.5));
			while (s === "grab") kept.push(Buffer.alloc(1 << 24, 1));
			let n = +s; console.log("counting"); while (n !== 0) n -= 2; console.log("even");`,
		"java": `String s = new Scanner(System.in).next(); List<long[]> kept = new ArrayList<>();
			while (s.equals("flood")) System.out.println("x".repeat(50));
			while (s.equals("hoard")) kept.add(new long[99999]);
			if (s.equals("grab")) kept.add(new long[1 << 30]);
			int n = Integer.parseInt(s); System.out.println("counting"); while (n != 0) n -= 2; System.out.println("even");`,
		"cpp": `std::string s; std::cin >> s;
			while (s == "flood") std::puts("");
			while (s == "hoard") std::printf("%.0s", (new std::string(1 << 20, 'x'))->c_str());
			if (s == "grab") std::cout << (void *)new char[1L << 60];
			int n = std::stoi(s); std::cout << "counting\n"; while (n != 0) n -= 2; std::cout << "even";`,
		"c": `char s[9]; scanf("%8s", s);
			while (*s == 'f') printf("%50d\n", 1);
			while (*s == 'h' || *s == 'g') printf("%.0s", (char *)memset(malloc(1 << 20), 1, 1 << 20));
			int n = atoi(s); printf("counting\n"); while (n != 0) n -= 2; puts("even");`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		p.Limits = vmm.Limits{CPU: 1500 * time.Millisecond, Memory: 96 * vmm.MB, Output: 64 << 10}
		const even = "counting\neven"
		r := expect(t, g, grader.Job{Program: p, Tests: tests("4", even, "-1", "odd", "flood", "7", "hoard", "", "grab", "", "6", even)},
			passed, grader.TimeLimit, grader.OutputLimit, grader.MemoryLimit, grader.MemoryLimit, passed)
		equal(t, "output before the time limit", r.Tests[1].ActualOutput, "counting\n")
		contains(t, "message", r.Tests[3].Message, "memory limit of 96 MB")
		if kept := len(r.Tests[2].ActualOutput); kept > 17<<10 {
			t.Errorf("%d bytes of endless output were kept, want about 16 KB", kept)
		}
	})
}

func TestMostOfTheMemoryLimitCanBeUsed(t *testing.T) {
	inEach(t, map[string]string{
		"java": `byte[] a = new byte[160 << 20]; Arrays.fill(a, (byte) 1); long n = 0;
			for (int i = 0; i < 3000; i++) n += Arrays.copyOf(a, 1 << 18).length >> 18; System.out.println(n);`,
		"javascript": `const kept = Array.from({length: 150}, () => new Array(1 << 17).fill(1.5)); let n = 0;
			for (let i = 0; i < 3000; i++) n += kept[0].slice(0, 1 << 15).length >> 15; console.log(n);`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		expect(t, g, grader.Job{Program: p, Tests: tests("", "3000")}, passed)
	})
}

func TestSleepingForEverIsATimeLimit(t *testing.T) {
	t.Parallel()
	p := script("python", "import time; time.sleep(600)")
	p.Limits.CPU = 200 * time.Millisecond
	expect(t, gradertest.New(t), grader.Job{Program: p, Tests: tests("", "")}, grader.TimeLimit)
}

func TestLeftOverProcessesDoNotReachTheNextTest(t *testing.T) {
	inEach(t, map[string]string{
		"cpp": `if (getchar() == 'f') { for (int i = 0; i < 12; i++) fork(); pause(); } std::puts("ok");`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		r := expect(t, g, grader.Job{Program: p, Tests: tests("fork", "ok", "calm", "ok")}, grader.MemoryLimit, passed)
		contains(t, "feedback", strings.Join(r.Feedback, "\n"), "64 processes")
	})
}

func TestARightAnswerIsNeverTooLong(t *testing.T) {
	t.Parallel()
	p := script("python", `print("x" * 5000)`)
	p.Limits.Output = 1 << 10
	expect(t, gradertest.New(t), grader.Job{Program: p, Tests: tests("", strings.Repeat("x", 5000), "", "x")}, passed, grader.OutputLimit)
}

func TestTheCompilerIsUnderLimitsToo(t *testing.T) {
	t.Parallel()
	p := sources{"main.c": `#include "/dev/zero"`}.program()
	r := expect(t, gradertest.New(t), grader.Job{Program: p, Tests: tests("", "")}, grader.CompileError)
	contains(t, "compiler output", r.CompileOutput, "memory")
}
