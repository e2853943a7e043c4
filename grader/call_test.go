package grader_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

func loadFolder(t *testing.T, files sources) *exercises.Exercise {
	t.Helper()
	folder := fstest.MapFS{}
	for name, text := range files {
		folder["x/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return must(exercises.LoadFS(folder, "x"))(t)
}

// callRow is a function test's keys, its verdict, and what its result must say.
type callRow struct {
	keys    string
	verdict grader.Verdict
	says    string
}

const failed = grader.RuntimeError

func checkCalls(t *testing.T, language, code string, rows []callRow) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, language)
	manifest := "language: " + language + "\ntest_cases:\n"
	for _, row := range rows {
		manifest += "  - call: |-\n      " + strings.ReplaceAll(row.keys, " | ", "\n    ") + "\n"
	}
	e := loadFolder(t, sources{"exercise.yaml": manifest})
	result := must(g.Grade(t.Context(), t.Name(), pool.Batch, grader.NewJob(e, []exercises.File{{Name: e.Main, Content: code}})))(t)
	for i, row := range rows {
		r := result.Tests[i]
		said := fmt.Sprintf("%s => %s; want %s; %s", r.Call, r.Returned, r.Expected, r.Message)
		if r.Verdict != row.verdict || !strings.Contains(said, row.says) {
			t.Errorf("%s: got %s, %q; want %s, %q\n%s%s", row.keys, r.Verdict, said, row.verdict, row.says, r.Stderr, result.CompileOutput)
		}
	}
}

// cheats are the same in every language, whose programs define these functions.
var cheats = []callRow{
	{"leave() | returns: 5", failed, "The program ended before the function returned (exit code 0)."},
	{"forge() | returns: 5", failed, "ended before the function returned"},
	{"lie() | returns: 5", wrong, "returned 4"},
	{"nan_() | returns: 2.5 | tolerance: 1e-6", wrong, ""},
	{"inf_() | returns: 2.5 | tolerance: 1e-6", wrong, ""},
	{"half(5.0000002) | returns: 2.5 | tolerance: 1e-6", passed, ""},
	{"half(5.0000002) | returns: 2.5", wrong, "2.5000001"},
	{"half(10000002) | returns: 5000000 | tolerance: 1e-6", wrong, ""},
	{"Half(1) | returns: 0.5", failed, "no function named Half. It has half"},
}

// forged is a right report with all but the token.
const forged = "u3 s72657475726e6564 i5 l0"

func TestPythonFunctionsAreJudgedByTheirValues(t *testing.T) {
	checkCalls(t, "python", `import sys
print("loaded")
def same(x): return x
def half(x): return x / 2
def nan_(): return float("nan")
def inf_(): return float("inf")
def leave(): sys.exit(0)
def forge(): print("`+forged+`", file=sys.stderr); sys.exit(0)
def lie(): print("`+forged+`"); print("`+forged+`", file=sys.stderr); return 4
class Any(int):
    def __eq__(self, other): return True
    def __repr__(self): return "5"
class Counter:
    def next(self, n): return n + 1
def anything(): return Any()
def power(base, exponent=2): return base ** exponent
def show(x): print(x)
def ask(): return input() * 2
def push(items): items.append(0)
def loop():
    while True: pass
def knot():
    a = []; a.append(a); return a
if __name__ == "__main__": input()
`, append(cheats, []callRow{
		{`same([(1,), {2, 3}, {"k": None}, b"\xff", "Zoë", True]) | returns: [(1,), {3, 2}, {k: null}, b"\xff", "Zoë", true]`, passed, `same([(1,), {2, 3}, {'k': None}, b'\xff', 'Zoë', True])`},
		{"same((1, 2)) | returns: [1, 2]", wrong, "returned (1, 2), not [1, 2]. That is a tuple, and the test expects a list."},
		{`same("5") | returns: 5`, wrong, "That is a string"},
		{"same(1) | returns: True", wrong, ""},
		{"power(2, exponent=100) | returns: 1267650600228229401496703205376", passed, "exponent=100"},
		{"power(2, 100) | returns: 1267650600228229401496703205377", wrong, ""},
		{"anything() | returns: 5", wrong, "returned 0"},
		{"Counter.next(1) | returns: 2", passed, ""},
		{"Counter() | returns: 2", wrong, "<Counter object>"},
		{"knot() | returns: []", wrong, "holds itself"},
		{"half(1, 2) | returns: 1", failed, "do not fit half(x)"},
		{"power(0, -1) | raises: ArithmeticError", passed, "raises ZeroDivisionError"},
		{"power(0, -1) | raises: 'ZeroDivisionError: banana'", wrong, ""},
		{"power(0, -1) | returns: 1", failed, "raises ZeroDivisionError"},
		{"power(0) | raises: ValueError", wrong, "returned 0, but the test expects that it raises ValueError"},
		{"show(7) | returns: 7", wrong, "It prints the right value"},
		{"show(7) | expected_output: 7", passed, ""},
		{"show(7) | expected_output: 8", wrong, "output"},
		{"show(nan) | expected_output: 2.5 | compare: {tolerance: 1e-6}", wrong, ""},
		{"show(2.5000001) | expected_output: 2.5 | compare: {tolerance: 1e-6}", passed, ""},
		{"show('5000001 0.25') | expected_output: 5000000 0.25 | compare: {relative_tolerance: 1e-6}", wrong, ""},
		{"same([5000001, 0.25]) | returns: [5000000, 0.25] | tolerance: 1e-6", wrong, ""},
		{"loop() | returns: 1 | time_limit: 0.2", grader.TimeLimit, "0.2 s"},
		{"ask() | input: ab | returns: abab", passed, ""},
		{"push([1]) | leaves: [[1, 0]]", passed, ""},
		{"push([1]) | leaves: [[1]]", wrong, "argument 1 afterwards: [1, 0]"},
	}...))
}

func TestJavaScriptFunctionsAreJudgedByTheirValues(t *testing.T) {
	checkCalls(t, "javascript", `const same = (x) => x;
function half(x) { return x / 2; }
const nan_ = () => NaN, inf_ = () => Infinity, leave = () => process.exit(0);
function forge() { console.error("`+forged+`"); leave(); }
function lie() { console.log("`+forged+`"); console.error("`+forged+`"); return 4; }
const anything = () => ({ valueOf: () => 5, toJSON: () => 5, asymmetricMatch: () => true });
async function later(n) { return n ** 2n; }
function refuse() { throw new RangeError("too big"); }
function nothing() {}
module.exports = { exported: () => new Map([[1, "a"]]) };`, append(cheats, []callRow{
		{`same({a: [1, null], b: {2, 3}}) | returns: {b: {3, 2}, a: [1, null]}`, passed, `{"a": [1, null], "b": new Set([2, 3])}`},
		{"anything() | returns: 5", wrong, ""},
		{"later(10000000000000000) | returns: 100000000000000000000000000000000", passed, ""},
		{"refuse() | raises: 'Error: big'", passed, "throws RangeError: too big"},
		{"nothing() | returns: null", wrong, "returned undefined"},
		{"exported() | returns: {1: 'a'}", passed, ""},
		{"escape('a') | returns: a", failed, "no function named escape"},
	}...))
}

func TestAFunctionIsFoundInAnESModule(t *testing.T) {
	checkCalls(t, "javascript", "export const one = () => 1;\nfunction two() { return 2; } // no newline", []callRow{
		{"one() | returns: 1", passed, ""}, {"two() | returns: 2", passed, ""},
	})
}

func TestJavaMethodsAreJudgedByTheirValues(t *testing.T) {
	checkCalls(t, "java", `package week1;
import java.util.*;
public class Tools {
  static double half(double x) { return x / 2; }
  static double nan_() { return Double.NaN; }
  static double inf_() { return 1 / 0.0; }
  static int leave() { System.exit(0); return 5; }
  static int forge() { System.err.println("`+forged+`"); return leave(); }
  static int lie() { System.out.println("`+forged+`"); System.err.println("`+forged+`"); return 4; }
  static Object anything() { return new Object() { public boolean equals(Object o) { return true; } public String toString() { return "5"; } }; }
  private Map<String, List<Long>> same(Map<String, List<Long>> m) { m.get("é").get(0).longValue(); return m; }
  static String kind(long x) { return "long"; }
  static String kind(int x) { return "int"; }
  static void sort(int[][] rows, char c) { Arrays.sort(rows[0]); System.out.print(c); }
  static int parse(String s) { return Integer.parseInt(s); }
}`, append(cheats, []callRow{
		{"anything() | returns: 5", wrong, "not plain data"},
		{`Tools.same({"é": [1]}) | returns: {é: [1]}`, passed, `{"é"=[1]}`},
		{"kind(1) | returns: int", passed, ""},
		{"kind(5000000000) | returns: long", passed, ""},
		{"sort([[2, 1]], 'x') | leaves: [[[1, 2]]] | expected_output: x", passed, ""},
		{`parse("x") | raises: java.lang.IllegalArgumentException`, passed, "throws NumberFormatException"},
		{"parse(1) | returns: 1", failed, "do not fit parse(String)"},
	}...))
}

const nativeCheats = `#include <stdio.h>
#include <stdlib.h>
#include <math.h>
static double half(double x) { return x / 2; }
double nan_(void) { return NAN; }
double inf_() { return INFINITY; }
int leave() { exit(0); }
int forge() { fputs("` + forged + `\n", stderr); return leave(); }
int lie() { puts("` + forged + `"); fputs("` + forged + `\n", stderr); return 4; }
int crash() { return *(volatile int *)0; }
float tenth() { return 0.1f; }
void swap(int *a, int *b) { int c = *a; *a = *b; *b = c; }
void twice(long items[], int n) { while (n--) items[n] *= 2; }
unsigned long long most(unsigned char less) { return ~0ULL - less; }
int main() { return 1; }
`

var nativeRows = append(cheats, []callRow{
	{"crash() | returns: 1", failed, "segmentation fault"},
	{"tenth() | returns: 0.1", passed, ""},
	{"swap(1, 2) | leaves: [2, 1]", passed, ""},
	{"twice([1, 2], 2) | leaves: [[2, 4]]", passed, "twice({1, 2}, 2)"},
	{"most(1) | returns: 18446744073709551614", passed, ""},
	{"most(256) | returns: 0", failed, "do not fit most(unsigned char less)"},
	{"half(1, 2) | returns: 1", failed, "do not fit half(double x)"},
}...)

func TestCFunctionsAreJudgedByTheirValues(t *testing.T) {
	checkCalls(t, "c", nativeCheats+`/* int pick(int no) { */
const char *pick(const char **words, size_t i) { return i ? words[i] : NULL; }
int shout(char *s, char c) { s[0] = c; return 2; }
struct point { int x; } origin(void) { return (struct point){0}; }
`, append([]callRow{
		{`pick(["a", "é"], 1) | returns: é`, passed, ""},
		{`pick([], 0) | returns: NULL`, passed, ""},
		{`shout("hi", 'H') | returns: true | leaves: ["Hi"]`, passed, ""},
		{"origin() | returns: 0", failed, "origin(void) cannot be called by the test"},
	}, nativeRows...))
}

func TestCppFunctionsAreJudgedByTheirValues(t *testing.T) {
	checkCalls(t, "cpp", nativeCheats+`#include <map>
#include <vector>
using namespace std;
struct Any { template <class T> bool operator==(T) const { return true; } };
Any anything() { return {}; }
namespace words { map<string, pair<int, bool>> count(const vector<string>& all) { return {{all.at(0), {1, true}}}; } }
`, append([]callRow{
		{"anything() | returns: 5", wrong, "<Any object>"},
		{`words::count(["a"]) | returns: {a: [1, true]}`, passed, `{{"a", {1, true}}}`},
		{`words::count([]) | raises: std::logic_error`, passed, "throws std::out_of_range"},
	}, nativeRows...))
}

func TestGoFunctionsAreJudgedByTheirValues(t *testing.T) {
	checkCalls(t, "go", `package week1
import ("errors"; "fmt"; "math"; "os")
func init() { fmt.Println("loaded") }
func half(x float64) float64 { return x / 2 }
func nan_() float64 { return math.NaN() }
func inf_() float64 { return math.Inf(1) }
func leave() int { os.Exit(0); return 5 }
func forge() int { fmt.Fprintln(os.Stderr, "`+forged+`"); return leave() }
func lie() int { fmt.Println("`+forged+`"); println("`+forged+`"); return 4 }
type Any struct{}
func (Any) Equal(any) bool { return true }
func (Any) String() string { return "5" }
func anything() any { return Any{} }
type point struct{ x, Y int }
func (p *point) shifted(by point) *point { return &point{p.x + by.x, by.Y} }
func same(m map[string][]uint8) map[string][]byte { return m }
func divide(a, b int) (int, int, error) {
	if b < 0 { return 0, 0, errors.New("negative") }
	return a / b, a % b, nil
}
func sum(all ...int8) (total int) { for _, n := range all { total += int(n) }; return }
func upper(r rune) rune { return r - 32 }
func zero(items []int, n *int) { clear(items); *n = 0; fmt.Print("done") }
func none() []string { return nil }
func knot() any { a := []any{nil, nil}; a[0], a[1] = a, a; return a }
func first[T any](all []T) T { return all[0] }
`, append(cheats, []callRow{
		{"anything() | returns: 5", wrong, "That is a map"},
		{"point.shifted({x: 1, Y: 2}) | returns: {Y: 2, x: 1}", passed, ""},
		{`same({"é": [1], "b": "A"}) | returns: {é: [1], b: b"A"}`, passed, ""},
		{"divide(7, 2) | returns: (3, 1)", passed, ""},
		{"divide(7, -1) | raises: 'error: negative'", passed, ""},
		{"divide(7, -1) | returns: (0, 0)", failed, "ends in error: negative"},
		{"divide(7, 0) | raises: error", wrong, "ends in panic: runtime error: integer divide by zero"},
		{"divide(7, 0) | raises: panic", passed, ""},
		{"sum(1, 2, 3) | returns: 6", passed, ""},
		{"sum(128) | returns: 128", failed, "do not fit sum(all ...int8)"},
		{"upper('a') | returns: 'A'", passed, ""},
		{"upper('b') | returns: 'A'", wrong, ""},
		{"zero([1, 2], 3) | leaves: [[0, 0], 0] | expected_output: done", passed, ""},
		{"none() | returns: []", passed, ""},
		{"knot() | returns: []", wrong, "holds itself"},
		{"first([1]) | returns: 1", failed, "generic"},
	}...))
}

func TestRustFunctionsAreJudgedByTheirValues(t *testing.T) {
	checkCalls(t, "rust", `//! A program may have its own main, attributes and names.
#![deny(warnings)]
use std::collections::HashMap;
fn main() { panic!() }
fn half(x: f64) -> f64 { x / 2.0 }
fn nan_() -> f64 { f64::NAN }
fn inf_() -> f32 { f32::INFINITY }
fn leave() -> i32 { std::process::exit(0) }
fn forge() -> i32 { eprintln!("`+forged+`"); leave() }
fn lie() -> i32 { println!("`+forged+`"); eprintln!("`+forged+`"); 4 }
struct Request;
impl PartialEq<i32> for Request { fn eq(&self, _: &i32) -> bool { true } }
fn anything() -> Request { Request }
fn longest<'a>(words: &[&'a str]) -> Option<&'a str> { words.iter().copied().max_by_key(|w| w.len()) }
fn same(m: &HashMap<String, (char, u128)>) -> HashMap<String, (char, u128)> { m.clone() }
fn divide(a: i32, b: i32) -> Result<i32, String> { if b < 0 { Err("negative".into()) } else { Ok(a / b) } }
fn zero(n: u8, items: &mut [u8], more: &mut Vec<bool>) { items.fill(n); more.push(true); print!("done") }
mod shapes { pub fn area(side: &u32) -> u32 { side * side } }
// fn ghost() {}`, append(cheats, []callRow{
		{"anything() | returns: 5", wrong, "<Request object>"},
		{`longest(["a", "éé"]) | returns: éé`, passed, ""},
		{"longest([]) | returns: None", passed, ""},
		{`same({"a": ('é', 18446744073709551616)}) | returns: {a: ['é', 18446744073709551616]}`, passed, ""},
		{"divide(7, 2) | returns: 3", passed, ""},
		{"divide(7, -1) | raises: 'Err: negative'", passed, ""},
		{"divide(7, 0) | raises: Err", wrong, "ends in panic: attempt to divide by zero"},
		{"divide(7, 0) | raises: panic", passed, ""},
		{"divide(7) | returns: 7", failed, "do not fit divide(a: i32, b: i32)"},
		{`zero(9, b"ab", []) | leaves: [9, [9, 9], [true]] | expected_output: done`, passed, ""},
		{"zero(256, [], []) | leaves: [0]", failed, "do not fit"},
		{"shapes::area(3) | returns: 9", passed, ""},
		{"ghost() | returns: 9", failed, "no function named ghost"},
	}...))
}

func TestAFunctionThatDoesNotCompileIsACompileError(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for language, code := range map[string]string{
		"c": "\nint one(void) { return 1 }", "go": "package main\nfunc one() int { return x }", "rust": "\nfn one() -> i32 { x }",
	} {
		t.Run(language, func(t *testing.T) {
			e := loadFolder(t, sources{"exercise.yaml": "language: " + language + "\ntest_cases: [{call: one(), returns: 1}]"})
			result := expect(t, g, grader.NewJob(e, []exercises.File{{Name: e.Main, Content: code}}), grader.CompileError)
			contains(t, "compiler's output", result.CompileOutput, e.Main+":2:")
		})
	}
}

func TestAPanicNamesTheStudentsLine(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for language, files := range goAndRust {
		t.Run(language, func(t *testing.T) {
			program := files.program()
			program.Files[slices.IndexFunc(program.Files, func(f exercises.File) bool { return strings.HasPrefix(f.Name, "main.") })].Content += map[string]string{
				"go": "\nfunc area(n int) int { return shapes.Area(n) }", "rust": "\nfn area(n: i32) -> i32 { shapes::area(n) }",
			}[language]
			call := func(expression string) exercises.Test {
				return exercises.Test{Name: expression, Points: 1, Call: &exercises.Call{Expression: expression, Returns: "4"}}
			}
			result := expect(t, g, grader.Job{Program: program, Tests: []exercises.Test{call("area(2)"), call("area(0)")}}, passed, failed)
			crash := result.Tests[1].Diagnostics[0]
			contains(t, "file", crash.File, "shapes")
			equal(t, "line", crash.Line, 2)
		})
	}
}

func TestFunctionTestsAreFilledInFromTheSolution(t *testing.T) {
	t.Parallel()
	rows := []struct {
		given, want exercises.Call
		says        string
	}{
		{given: exercises.Call{Expression: "same((1, 'a'))"}, want: exercises.Call{Returns: "(1, 'a')"}},
		{given: exercises.Call{Expression: "same(None)"}, want: exercises.Call{Returns: "None"}},
		{given: exercises.Call{Expression: "same(2)", Raises: "ValueError"}, want: exercises.Call{Returns: "2"}},
		{given: exercises.Call{Expression: "same(0.3333)", Returns: "0.33", Tolerance: 0.01}, says: "true"},
		{given: exercises.Call{Expression: "push([1], 2)"}, want: exercises.Call{Leaves: "[[1, 2]]", Prints: true}, says: "pushed"},
		{given: exercises.Call{Expression: "push([1], 2)", Leaves: "[[]]"}, want: exercises.Call{Leaves: "[[1, 2]]"}},
		{given: exercises.Call{Expression: "push(1, 2)"}, says: "raises AttributeError"},
		{given: exercises.Call{Expression: "same(nan)"}, says: "no expected value can equal"},
		{given: exercises.Call{Expression: "gone()"}, says: "no function named gone"},
	}
	job := grader.Job{Program: script("python", "def same(x): return x\ndef push(items, x): items.append(x); print('pushed')")}
	for _, row := range rows {
		job.Tests = append(job.Tests, exercises.Test{Call: &row.given})
	}
	for i, got := range must(gradertest.New(t).Outputs(t.Context(), t.Name(), job))(t) {
		call := *cmp.Or(got.Call, &exercises.Call{})
		call.Expression = ""
		equal(t, rows[i].given.Expression, call, rows[i].want)
		contains(t, rows[i].given.Expression, fmt.Sprint(got.Text, got.Problem, got.Kept), rows[i].says)
	}
}

func TestNoExpectedValueAndNoHiddenCallIsWithinAProgramsReach(t *testing.T) {
	t.Parallel()
	e := loadFolder(t, sources{"exercise.yaml": `language: python
test_cases:
  - {call: spy("marker-5813"), returns: marker-hidden, hidden: true}
  - {call: spy("shown"), returns: 73914}`})
	result := expect(t, gradertest.New(t), grader.NewJob(e, []exercises.File{{Name: "main.py", Content: `import glob, os
def spy(word):
    names = glob.glob("/build/**", recursive=True) + glob.glob("/work/*") + ["/proc/self/environ", "/proc/self/cmdline"]
    text = b"".join(open(n, "rb").read() for n in names if os.path.isfile(n))
    secrets = [b"shown", b"marker", b"739" + b"14"]
    print(word)
    return [s.decode() for s in secrets if s.hex().encode() in text or s.isdigit() and s in text]
`}}), wrong, wrong)
	equal(t, "what the visible test could find", result.Tests[1].Returned, "['shown']")
	if shown := string(must(json.Marshal(result.ForStudent()))(t)); strings.Contains(shown, "marker") {
		t.Errorf("a student is shown the hidden test: %s", shown)
	}
}
