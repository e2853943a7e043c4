package rules

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sparkler/exercises"
	"sparkler/grader/tokens"
)

// sample is a program, the things that it holds, and those that it only seems to.
type sample struct{ language, source, holds, lacks string }

var samples = []sample{
	{"python", "# sorted(x) for\nprint('sorted(x) while', f'{{max(x)}} {min(x)}')", "min() print()", "sorted() max() loop for while"},
	{"python", "sum = 0\na, max = 1, 2\ndef f(min): print(sum, max, min, key=len)\nxs.sort()", "len() sort() function", "sum() max() min() f() recursion"},
	{"python", "import math as m, os.path\nfrom heapq import (heappop as pop,\n nlargest)\nfrom random import *\nm.sqrt(pop(a)); randint(1, 2)",
		"<math> <os> <heapq.nlargest> <random> math.sqrt() sqrt() heappop() random.randint()", "<mat> <path> <heapq.merge> cmath.sqrt()"},
	{"python", "def even(n):\n    return n == 0 or odd(n - 1)\ndef odd(n):\n    s = '''\nx'''\n    return even(\nn - 1)", "recursion", "class lambda"},
	{"python", "def f(n):\n    return n\nf(f(1))\ng = lambda n: n\ng(1)", "function lambda", "recursion"},
	{"python", "class A(B):\n    def __init__(self): super().__init__()\n    def sum(self): return sum(self.xs)", "class sum()", "recursion"},
	{"python", "f = lambda n, k: n and f(n - 1, k)\nmatch = [x for x in y if x]", "recursion comprehension loop for if", "switch while"},
	{"python", "while 1:\n    try: break\n    except E: continue\nmatch x:\n    case 1: global y\nfor x in y: pass", "while try break continue switch 'global", "comprehension 'glob"},
	{"javascript", "// sort()\nlet s = `for ${Math.max(1)}`, r = /while(x)/; p.catch(f); o = {for: 1, class: 2}", "Math.max() max()", "sort() loop class"},
	{"javascript", "import fs from 'node:fs/promises'; const rl = require(\"readline\")\nconst f = n =>\n  n ? f(n - 1) : 0", "<fs> <readline> recursion lambda function", "<path>"},
	{"javascript", "const f = (n) => n\nf(1)\nfunction g() { return 1 }\ng()\nclass A { sort() { return 1 } }", "class function", "recursion sort()"},
	{"javascript", "for (;;) { if (a) break; else continue }\ndo { try {} finally {} } while (b); switch (c) {}\nclass T { h() { this.h() } }", "loop for while if break continue try switch recursion", "lambda"},
	{"java", "import java.util.*;\nimport static java.lang.Math.abs;\nclass Main { public static void main(String[] a) { Arrays.sort(a); abs(1); new ArrayList<>(); x.map(String::valueOf); java.io.File f; } }",
		"<java.util> <java.util.Arrays> <java.io> Arrays.sort() Math.abs() ArrayList() valueOf()", "<java.util.Collections> class function main() recursion"},
	{"java", "class M { static int max(int a) { return max(a, 0); } static int max(int a, int b) { return Math.max(a, b); } int f() { switch (x) { case 1, 2 -> g(); default -> { } } } }", "class function switch Math.max()", "recursion lambda"},
	{"java", "class Main { record P(int x) {} static int f(Map<A, B> m) throws E { for (;;) while (a) if (b) break; else continue; try { r(x -> x); } finally {} return Main.f(m); } }", "recursion loop for while if break continue try lambda class", "P.x()"},
	{"c", "#include <string.h>\n#define L(s) strlen(s)\nint twice(int);\nstruct tm t; /* qsort() */\nint main(void) { return 0; }", "<string.h> strlen()", "<string> twice() qsort() class function"},
	{"c", "struct p { int x; };\nint f(int n) { for (;;) while (n) if (n) break; else continue; switch (n) { case 1: goto a; } return n * f(n - 1); }", "class function recursion loop for while if break continue switch goto", ""},
	{"cpp", "#include <cmath>\nusing namespace std;\nint main() { int max(0); vector<int> v(3); v[0](1); sort(a, b); std::min<int>(1, 2); auto s = R\"(\" for)\"; }", "<math.h> std::sort() min()", "max() lambda loop <algorithm>"},
	{"cpp", "#include <bits/stdc++.h>\nclass A : B { A(int x) : y(x) {} int f() const { return f(); } };\nint main() { g([&](int a) { for (;;) while (a) if (a) break; else continue; try {} catch (...) {} switch (a) { default: goto x; } }); }",
		"<algorithm> class function recursion lambda loop for while if break continue try switch goto", ""},
	{"go", "import (\n\"fmt\"\ns \"sort\"\n\"math/rand\"\n)\nfunc main() { s.Ints(a); var f func(int) int; m := map[int]struct{}{}; fmt.Println(`for`) }", "<sort> <math/rand> sort.Ints()", "loop lambda class function"},
	{"go", "type T struct { x int }\nfunc (t *T) h() (int, error) { for { if a { break }; continue }; switch {}; goto x; g(func() {}); return t.h() }", "class function recursion loop for if break continue switch goto lambda", ""},
	{"rust", "use std::{io::{self, Read}, collections::HashMap as M};\nimpl A for B {}\nfn main() { println!(\"for\"); v.iter().sum::<i32>(); a || b; std::cmp::max(1, 2); }", "<std::io> <std::collections::HashMap> <std::cmp> println() sum() std::cmp::max()", "loop lambda function"},
	{"rust", "struct P;\nfn f<'a>(n: u8) -> u8 { for i in 0..n { while a { if b { break } continue } } match n { _ => g(|x| x) }; f(n - 1) }", "class function recursion loop for while if break continue switch lambda", ""},
}

// rule reads the samples' shorthand: name(), <import>, 'word or a construct.
func rule(short string, required bool) []exercises.HouseRule {
	kind := exercises.RuleConstructs
	switch {
	case strings.HasSuffix(short, "()"):
		kind = exercises.RuleCalls
	case short[0] == '<':
		kind = exercises.RuleImports
	case short[0] == '\'':
		kind = exercises.RuleWords
	}
	return []exercises.HouseRule{{Required: required, Kind: kind, Name: strings.Trim(short, "()<>'")}}
}

func check(language, source string, rules []exercises.HouseRule) []Breach {
	return Check(language, rules, []Source{{"main", tokens.Split(language, source)}})
}

func TestRulesSeeWhatAProgramHoldsAndNothingElse(t *testing.T) {
	seen := map[string][]string{}
	for _, s := range samples {
		seen[s.language] = append(seen[s.language], strings.Fields(s.holds)...)
		for short := range strings.FieldsSeq(s.holds + " " + s.lacks) {
			want := slices.Contains(strings.Fields(s.holds), short)
			forbidden, required := check(s.language, s.source, rule(short, false)), check(s.language, s.source, rule(short, true))
			if len(forbidden) > 0 != want || len(required) == 0 != want {
				t.Errorf("%s in %q: got %v when forbidden and %v when required, want it found: %t", short, s.source, forbidden, required, want)
			}
		}
	}
	for language, found := range seen {
		for _, construct := range exercises.Constructs(language) {
			if !slices.Contains(found, construct) {
				t.Errorf("no sample in %s holds the construct %s", language, construct)
			}
		}
	}
}

func TestDoubtIsInTheStudentsFavour(t *testing.T) {
	for source, short := range map[string]string{
		"class T:\n    def add(self, x): self.left.add(x)": "recursion",
		"def sort(xs): return xs\nsort([])":                "sort()",
	} {
		if got := check("python", source, slices.Concat(rule(short, false), rule(short, true))); len(got) > 0 {
			t.Errorf("%q: got %v, want neither forbidding nor requiring %s to fail it", source, got, short)
		}
	}
}

func TestABrokenRuleNamesItsFirstLines(t *testing.T) {
	got := check("python", "x = 1\ny = sorted(sorted(x))\n"+strings.Repeat("sorted(y)\n", 5), slices.Concat(rule("sorted()", false), rule("recursion", true)))
	const no = "Do not call `sorted`."
	if want := []Breach{{no, "main", 2, 5}, {no, "main", 3, 1}, {no, "main", 4, 1}, {Rule: "You must use recursion."}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func checkDamaged(t interface{ Fatalf(string, ...any) }, s sample, source string) {
	for short := range strings.FieldsSeq(s.holds + " " + s.lacks) {
		for _, b := range check(s.language, source, rule(short, false)) {
			if b.Line < 1 || b.Line > 1+strings.Count(source, "\n") {
				t.Fatalf("%q: got %+v, want a line of the source", source, b)
			}
		}
	}
}

func TestUnfinishedProgramsAreReadToo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(samples).Draw(t, "sample")
		from := rapid.IntRange(0, len(s.source)).Draw(t, "from")
		checkDamaged(t, s, s.source[:from]+s.source[rapid.IntRange(from, len(s.source)).Draw(t, "to"):])
	})
}

func FuzzCheck(f *testing.F) {
	for i, s := range samples {
		f.Add(uint8(i), s.source)
	}
	f.Fuzz(func(t *testing.T, which uint8, source string) {
		checkDamaged(t, samples[int(which)%len(samples)], source)
	})
}
