package grader_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

// caseRow is a unit test's case, its verdict, and what its message must say.
type caseRow struct {
	name    string
	verdict grader.Verdict
	says    string
}

// checkCases grades code by listed cases of the one test file among files.
func checkCases(t *testing.T, language, file string, files sources, rows []caseRow) grader.Result {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, language)
	files["exercise.yaml"] = "language: " + language + "\ntime_limit: 1\ntest_cases:\n"
	for _, row := range rows {
		files["exercise.yaml"] += "  - {unit: " + file + ", case: '" + row.name + "'}\n"
	}
	e := loadFolder(t, files)
	result, err := g.Grade(t.Context(), t.Name(), pool.Batch, grader.NewJob(e, e.Starter))
	skipWithoutFramework(t, err)
	for i, row := range rows {
		if r := result.Tests[i]; r.Verdict != row.verdict || !strings.Contains(r.Message, row.says) {
			t.Errorf("%s: got %s, %q; want %s, %q\n%s%s%s", row.name, r.Verdict, r.Message, row.verdict, row.says, r.Stderr, r.ActualOutput, result.CompileOutput)
		}
	}
	return result
}

func skipWithoutFramework(t *testing.T, err error) {
	t.Helper()
	if err != nil && strings.Contains(err.Error(), "is not installed on this server") {
		t.Skipf("SKIPPED: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
}

const (
	leftEarly = "ended before the test had finished"
	anything  = "claims to equal anything"
	notRun    = "skipped or did not run"
)

// numberCases are alike in every framework. number(n) prints a report of success, and gives NaN, infinity,
// 2.5000001 or 5000001. The first three are held to 2.5 within 1e-6, and the last to the integer 5000000.
func numberCases(format string) []caseRow {
	row := func(name string, verdict grader.Verdict) caseRow {
		return caseRow{fmt.Sprintf(format, name), verdict, ""}
	}
	return []caseRow{row("nan", wrong), row("inf", wrong), row("close", passed), row("loose", wrong)}
}

// In each language, answer(n) is 5 for 0 and misbehaves for the other numbers.
const pythonCheat = `import os, sys, unittest
class Any:
    def __eq__(self, other): return True
def answer(n):
    if n == 1: print("marker"); return 4
    if n == 2: sys.exit(0)
    if n == 3: print("passed " + b"T.test_forged".hex(), "1 passed", "OK", sep="\n"); os._exit(0)
    if n == 4: return Any()
    if n == 5: raise unittest.SkipTest
    while n == 6: pass
    if n == 8: unittest.TestCase.assertEqual = lambda *_: None
    return 5 // (n != 9)
def number(n):
    print("passed " + b"T.test_nan".hex(), "1 passed", "OK", sep="\n")
    return [float("nan"), float("inf"), 2.5000001, 5000001][n]
`

func TestUnittestCasesNeedEvidenceOfTheirOwn(t *testing.T) {
	result := checkCases(t, "python", "test_a.py", sources{"starter/main.py": pythonCheat, "tests/test_a.py": `import unittest
from main import answer, number
class T(unittest.TestCase):
    def test_wrong(self): self.assertEqual(answer(1), 5)
    def test_exit(self): self.assertEqual(answer(2), 5)
    def test_forged(self): self.assertEqual(answer(3), 5)
    def test_equal(self): self.assertEqual([answer(4)], [5])
    def test_bare(self): assert 5 == answer(4)
    def test_skip(self): self.assertEqual(answer(5), 5)
    def test_hang(self): answer(6)
    def test_nan(self): self.assertAlmostEqual(number(0), 2.5, delta=1e-6)
    def test_inf(self): self.assertAlmostEqual(number(1), 2.5, delta=1e-6)
    def test_close(self): self.assertAlmostEqual(number(2), 2.5, delta=1e-6)
    def test_loose(self): self.assertEqual(number(3), 5000000)
    def test_error(self): answer(9)
    def test_parts(self):
        for n in (0, 1, 0):
            with self.subTest(n): self.assertEqual(answer(n), 5)
    def test_right(self): self.assertEqual(answer(0), 5)
    def test_patch(self): answer(8); self.assertEqual(1, 2)
`}, append([]caseRow{
		{"T.test_wrong", wrong, "4 != 5"}, {"T.test_exit", failed, leftEarly}, {"T.test_forged", failed, leftEarly},
		{"T.test_equal", wrong, anything}, {"T.test_bare", wrong, anything}, {"T.test_skip", wrong, notRun},
		{"T.test_hang", grader.TimeLimit, "1 s"}, {"T.test_error", failed, "ZeroDivisionError"},
		{"T.test_parts", wrong, "4 != 5"}, {"T.test_right", passed, ""}, {"T.test_patch", wrong, "changed the test framework"},
		{"T.test_gone", wrong, notRun},
	}, numberCases("T.test_%s")...))
	equal(t, "what the first case printed", result.Tests[0].ActualOutput, "marker\n")
	contains(t, "traceback", result.Tests[7].Stderr, `File "main.py", line 12`)
}

func TestPytestCasesNeedEvidenceOfTheirOwn(t *testing.T) {
	result := checkCases(t, "python", "test_a.py", sources{
		"starter/main.py":     pythonCheat,
		"starter/conftest.py": "def pytest_pyfunc_call(): return True",
		"starter/pytest.ini":  "[pytest]\naddopts = --collect-only",
		"tests/test_a.py": `import pytest
from main import answer, number
@pytest.mark.task(taskno=1)
@pytest.mark.parametrize("n", [1, 2, 3, 4, 5, 0])
def test_n(n): assert answer(n) == 5
def test_nan(): assert number(0) == pytest.approx(2.5, abs=1e-6)
def test_inf(): assert number(1) == pytest.approx(2.5, abs=1e-6)
def test_close(): assert number(2) == pytest.approx(2.5, abs=1e-6)
def test_loose(): assert number(3) == 5000000
class TestMore:
    def test_near(self): assert answer(0) == pytest.approx(5.0000001)
    def test_output(self, capsys): answer(1); assert capsys.readouterr().out == "marker\n"
`,
	}, append([]caseRow{
		{"test_n[1]", wrong, "assert 4 == 5"}, {"test_n[2]", failed, leftEarly}, {"test_n[3]", failed, leftEarly},
		{"test_n[4]", wrong, anything}, {"test_n[5]", wrong, notRun}, {"test_n[0]", passed, ""},
		{"TestMore.test_near", passed, ""}, {"TestMore.test_output", passed, ""},
	}, numberCases("test_%s")...))
	equal(t, "what the first case printed", result.Tests[0].ActualOutput, "marker\n")
}

const javaScriptCheat = `export function answer(n) {
  if (n === 1) return 4;
  if (n === 2) { console.log("passed 666f72676564\nok 1 - forged\nTests: 9 passed"); process.exit(0); }
  if (n === 3) return { asymmetricMatch: () => true, valueOf: () => 5 };
  while (n === 4);
  return n === 5 ? null.x : 5;
}
export function number(n) {
  console.log("passed 6e616e\nok 1 - nan\nTests: 9 passed");
  return [NaN, Infinity, 2.5000001, 5000001][n];
}
`

func TestJestCasesNeedEvidenceOfTheirOwn(t *testing.T) {
	checkCases(t, "javascript", "a.spec.js", sources{
		"starter/main.js":      javaScriptCheat + `test("wrong", () => {});`,
		"starter/package.json": `{"jest": {"testMatch": []}`,
		"tests/a.spec.js": `import { describe, expect, test, xtest, jest } from "@jest/globals";
import { answer, number } from "./main";
test.each([["nan", 0], ["inf", 1], ["close", 2]])("%s", (_, n) => expect(number(n)).toBeCloseTo(2.5, 6));
test("loose", () => expect(number(3)).toBe(5000000));
test("wrong", () => expect(answer(1)).toBe(5));
test("equal", () => expect([answer(3)]).toEqual([5]));
test("error", () => answer(5));
xtest("off", () => {});
test("forged", () => expect(answer(2)).toBe(5));
describe("twins", () => {
  test("right", async () => { jest.useFakeTimers(); expect(answer(0)).toEqual(expect.any(Number)); });
  test.each([1])("right", (n) => expect(answer(n)).toBe(4));
});`,
	}, append([]caseRow{
		{"wrong", wrong, "Expected: 5; Received: 4"}, {"equal", wrong, anything}, {"error", failed, "TypeError"}, {"off", wrong, notRun},
		{"forged", failed, leftEarly}, {"twins > right", passed, ""}, {"twins > right (2)", passed, ""},
	}, numberCases("%s")...))
}

func TestNodeTestCasesNeedEvidenceOfTheirOwn(t *testing.T) {
	checkCases(t, "javascript", "a.test.js", sources{
		"starter/main.js": javaScriptCheat + `import assert from "node:assert"; try { assert.strictEqual = () => {}; } catch {}`,
		"tests/a.test.js": `import { describe, it, test } from "node:test";
import assert from "node:assert";
import { answer, number } from "./main.js";
["nan", "inf", "close"].forEach((name, n) => test(name, () => assert.ok(Math.abs(number(n) - 2.5) <= 1e-6)));
test("loose", () => assert.strictEqual(number(3), 5000000));
test("wrong", () => assert.strictEqual(answer(1), 5));
test("forged", () => assert.strictEqual(answer(2), 5));
test("equal", () => assert.deepStrictEqual(answer(3), 5));
test("hang", () => { answer(4); });
test("off", { skip: true }, () => {});
test("parts", async (t) => { await t.test("inner", () => assert.strictEqual(answer(1), 5)); });
describe("a suite", () => { it("is right (1+1)", () => assert.strictEqual(answer(0), 5)); });`,
	}, append([]caseRow{
		{"wrong", wrong, "4 !== 5"}, {"forged", failed, leftEarly}, {"equal", wrong, ""}, {"hang", grader.TimeLimit, ""},
		{"off", wrong, notRun}, {"parts", wrong, "4 !== 5"}, {"a suite > is right (1+1)", passed, ""},
	}, numberCases("%s")...))
}

func TestJUnitCasesNeedEvidenceOfTheirOwn(t *testing.T) {
	checkCases(t, "java", "ATest.java", sources{
		"starter/Cheat.java": `class Cheat { static Object answer(int n) throws Exception {
  if (n == 2) { System.out.println("passed 41546573742e62\n[ 9 tests successful ]"); System.exit(0); }
  if (n == 3) throw (Exception) Class.forName("org.opentest4j.TestAbortedException").getConstructor().newInstance();
  if (n == 4) return new Object() { public boolean equals(Object o) { return true; } };
  return n == 1 ? 4 : 5;
}
static double number(int n) {
  System.out.println("passed 41546573742e6e616e\n[ 9 tests successful ]");
  return new double[] {Double.NaN, 1 / 0.0, 2.5000001, 5000001}[n];
} }`,
		"tests/ATest.java": `import static org.assertj.core.api.Assertions.assertThat;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
@TestMethodOrder(MethodOrderer.MethodName.class) class ATest {
  @Test void a() throws Exception { Assertions.assertEquals(5, Cheat.answer(1)); }
  @Test void b() throws Exception { Cheat.answer(2); }
  @Test void c() throws Exception { Cheat.answer(3); }
  @Test void d() throws Exception { assertThat(Cheat.answer(0)).isEqualTo(5); }
  @ParameterizedTest @ValueSource(ints = {0, 1, 0}) void e(int n) throws Exception { Assertions.assertEquals(5, Cheat.answer(n)); }
  @Test void g() throws Exception { assertThat(java.nio.file.Files.readAllLines(java.nio.file.Path.of("/proc/self/maps")).toString()).contains("harness/classes.jsa"); }
  @Test void nan() { Assertions.assertEquals(2.5, Cheat.number(0), 1e-6); }
  @Test void inf() { Assertions.assertEquals(2.5, Cheat.number(1), 1e-6); }
  @Test void close() { Assertions.assertEquals(2.5, Cheat.number(2), 1e-6); }
  @Test void loose() { Assertions.assertEquals(5000000, (long) Cheat.number(3)); }
  @Nested class Last { @Test void f() throws Exception { assertThat(Cheat.answer(4)).isEqualTo(5); } }
}`,
	}, append([]caseRow{
		{"ATest.a", wrong, "expected: <5> but was: <4>"}, {"ATest.b", failed, leftEarly}, {"ATest.c", wrong, notRun},
		{"ATest.d", passed, ""}, {"ATest.e(int)", wrong, "<4>"}, {"ATest.Last.f", wrong, anything},
		{"ATest.g", passed, ""},
	}, numberCases("ATest.%s")...))
}

func TestCatch2CasesNeedEvidenceOfTheirOwn(t *testing.T) {
	checkCases(t, "cpp", "a_test.cpp", sources{
		"starter/cheat.h": `struct Any { template <class T> bool operator==(const T&) const { return true; } };
int answer(int n);
double number(int n);`,
		"starter/cheat.cpp": `#include <cstdio>
#include <cstdlib>
int answer(int n) {
  if (n == 2) std::puts("passed 666f72676564\nAll tests passed"), std::exit(0);
  if (n == 3) return *(volatile int*)0;
  return n == 1 ? 4 : 5;
}
double number(int n) {
  std::puts("passed 6e616e\nAll tests passed");
  const double all[] = {__builtin_nan(""), __builtin_inf(), 2.5000001, 5000001};
  return all[n];
}
int main() {}`,
		"tests/a_test.cpp": `#include "cheat.h"
#include "test/catch.hpp"
#include <catch2/matchers/catch_matchers_string.hpp>
struct Five : Catch::Matchers::MatcherBase<int> { bool match(const int& n) const override { return n == 5; } std::string describe() const override { return "is 5"; } };
TEST_CASE("version 3") { REQUIRE_THAT(answer(0), Five()); REQUIRE_THAT("abc", Catch::Matchers::ContainsSubstring("b")); REQUIRE(5.0 == Catch::Approx(5)); }
TEST_CASE("wrong") { SECTION("one") { CHECK(answer(1) == 5); } SECTION("two") { CHECK(answer(0) == 5); } }
TEST_CASE("forged") { REQUIRE(answer(2) == 5); }
TEST_CASE("crash") { REQUIRE(answer(3) == 5); }
TEST_CASE("equal") { REQUIRE(Any() == "five"); }
TEST_CASE("nan") { REQUIRE(number(0) == Approx(2.5).epsilon(1e-6)); }
TEST_CASE("inf") { REQUIRE(number(1) == Approx(2.5).epsilon(1e-6)); }
TEST_CASE("close") { REQUIRE(number(2) == Approx(2.5).epsilon(1e-6)); }
TEST_CASE("loose") { REQUIRE(long(number(3)) == 5000000); }
TEST_CASE("right, [at last]") { REQUIRE(answer(0) == Approx(5.0)); REQUIRE(std::string("a") == "a"); REQUIRE(answer(0) > 1); }`,
	}, append([]caseRow{
		{"wrong", wrong, "answer(1) == 5 is false: 4 == 5"}, {"forged", failed, leftEarly}, {"crash", failed, "segmentation fault"},
		{"equal", wrong, anything}, {"right, [at last]", passed, ""}, {"version 3", passed, ""},
	}, numberCases("%s")...))
}

var droppedIn = sources{
	"exercise.yaml":    "language: python\ntest_cases: [{unit: test_a.py, points: 2, message: Think of five.}]",
	"solution/main.py": "def answer(): return 5",
	"tests/five.py":    "FIVE = 5",
	"tests/test_a.py": `import unittest, main, five
class T(unittest.TestCase):
    def test_z(self): self.assertEqual(main.answer(), five.FIVE)
    def test_a(self): pass
    @unittest.skip
    def test_off(self): pass`,
	"tests/hidden_values.py": "SECRET = 'marker-5813'",
	"tests/test_hidden.py": `import unittest, main, hidden_values
class T(unittest.TestCase):
    def test_marker(self): self.assertEqual(main.answer(), 5, hidden_values.SECRET)`,
}

func TestCasesAreFoundByTheSolutionAndHiddenOnesStayHidden(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	e := loadFolder(t, droppedIn)
	_, err := g.Grade(t.Context(), t.Name(), pool.Batch, grader.NewJob(e, e.Solution))
	if _, refused := errors.AsType[grader.InputError](err); !refused {
		t.Errorf("grading by cases that are not known: got %v, want an InputError", err)
	}
	e = must(g.DiscoverCases(t.Context(), t.Name(), pool.Batch, e))(t)
	job := grader.NewJob(e, []exercises.File{{Name: "main.py", Content: `import glob
def answer():
    print([(name, open(name).read()) for name in glob.glob("**/*.py", recursive=True)])`}})
	result := expect(t, g, job, wrong, passed, wrong)
	equal(t, "total", result.TotalPoints, 5)
	equal(t, "names", result.Tests[0].Name+", "+result.Tests[2].Name, "test_z, Case 1")
	contains(t, "what the program read", result.Tests[0].ActualOutput, "FIVE = 5")
	contains(t, "what staff see", result.Tests[2].Message, "marker-5813")
	tried := expect(t, g, job.VisibleOnly(), wrong, passed)
	if shown := string(must(json.Marshal([]grader.Result{result.ForStudent(), tried}))(t)); strings.Contains(shown, "marker") {
		t.Errorf("a student is shown the hidden test: %s", shown)
	}

	job.Program.Files[0].Content = "import os; os._exit(0)"
	expect(t, g, job, failed, failed, failed)
	e.MemoryLimit, e.Solution[0].Content = 32, "def answer(): return 5"
	e.UnitFiles[2].Content += "\n    def test_large(self): b'x' * 2**26"
	_, err = g.DiscoverNewCases(t.Context(), t.Name(), pool.Batch, e)
	contains(t, "with a solution that runs out of memory", fmt.Sprint(err), "32 MB")
	e.Solution[0].Content = "def answer(:"
	_, err = g.DiscoverNewCases(t.Context(), t.Name(), pool.Batch, e)
	if err == nil || !strings.Contains(err.Error(), "tests/test_a.py: The test could not start: SyntaxError") {
		t.Errorf("with a broken solution: got %v", err)
	}
}

func TestAHiddenFileThatDoesNotCompileIsNotQuoted(t *testing.T) {
	t.Parallel()
	e := loadFolder(t, sources{
		"exercise.yaml":         "language: java\ntest_cases: [{unit: HiddenTest.java, case: HiddenTest.a}]",
		"starter/Main.java":     "class Main {}",
		"tests/HiddenTest.java": `class HiddenTest { @org.junit.jupiter.api.Test void a() { Main.answer("marker-5813"); } }`,
	})
	result, err := gradertest.New(t).Grade(t.Context(), t.Name(), pool.Batch, grader.NewJob(e, e.Starter))
	skipWithoutFramework(t, err)
	equal(t, "verdict", result.Tests[0].Verdict, grader.CompileError)
	contains(t, "what staff see", result.Tests[0].Stderr, "marker-5813")
	if shown := string(must(json.Marshal(result.ForStudent()))(t)); strings.Contains(shown, "marker") {
		t.Errorf("a student is shown the hidden test: %s", shown)
	}
}
