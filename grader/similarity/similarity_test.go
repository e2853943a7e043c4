package similarity_test

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/similarity"
)

// sample is a program as its functions. Every name that its author chose starts with v_.
type sample struct {
	language, file, comment string
	functions               []string
	// padding are statements that do nothing, with %d for a number.
	padding []string
}

const (
	cTotal = "int v_total(int v_n) {\nint v_sum = 0;\nfor (int v_i = 1; v_i <= v_n; v_i++) {\nif (v_i % 3 == 0 || v_i % 5 == 0) {\nv_sum += v_i * v_i;\n}\n}\nreturn v_sum;\n}\n"
	cSteps = "int v_steps(int v_n) {\nint v_count = 0;\nwhile (v_n != 1) {\nv_n = v_n % 2 == 0 ? v_n / 2 : 3 * v_n + 1;\nv_count++;\n}\nreturn v_count;\n}\n"
)

var cPadding = []string{"int pad%d = 17 * 4;", "if (%d < 0) { abs(1); }"}

var samples = []sample{
	{"python", "main.py", "#", []string{
		"def v_total(v_n):\n    v_sum = 0\n    for v_i in range(1, v_n + 1):\n        if v_i % 3 == 0 or v_i % 5 == 0:\n            v_sum += v_i * v_i\n    return v_sum\n",
		"def v_steps(v_n):\n    v_count = 0\n    while v_n != 1:\n        v_n = v_n // 2 if v_n % 2 == 0 else 3 * v_n + 1\n        v_count += 1\n    return v_count\n",
		"def v_main():\n    v_n = int(input().strip())\n    print(f'{v_total(v_n)} and {v_steps(v_n)}')\n",
	}, []string{"pad%d = 17 * 4", "if %d < 0: abs(1)"}},
	{"javascript", "main.js", "//", []string{
		strings.ReplaceAll(strings.Replace(strings.Replace(cTotal, "(int ", "(", 1), "int", "function", 1), "int ", "let "),
		"const v_steps = (v_n) => {\nlet v_count = 0\nwhile (v_n !== 1) {\nv_n = v_n % 2 ? 3 * v_n + 1 : v_n / 2\nv_count++\n}\nreturn v_count\n}\n",
	}, []string{"let pad%d = 17 * 4;", "if (%d < 0) { Math.abs(1) }"}},
	{"java", "Main.java", "//", []string{"class v_A {\nstatic " + cTotal + "}\n", "class v_B {\nstatic " + cSteps + "}\n"}, cPadding},
	{"c", "main.c", "//", []string{cTotal, cSteps}, cPadding},
	{"cpp", "main.cpp", "//", []string{cTotal, cSteps, "void v_show(std::vector<int> v_all) {\nfor (auto v_x : v_all) {\nstd::cout << v_steps(v_x);\n}\n}\n"}, cPadding},
	{"go", "main.go", "//", []string{
		"func v_total(v_n int) (v_sum int) {\nfor v_i := 1; v_i <= v_n; v_i++ {\nif v_i%3 == 0 || v_i%5 == 0 {\nv_sum += v_i * v_i\n}\n}\nreturn v_sum\n}\n",
		"func v_steps(v_n int) int {\nv_count := 0\nfor v_n != 1 {\nif v_n%2 == 0 {\nv_n /= 2\n} else {\nv_n = 3*v_n + 1\n}\nv_count++\n}\nreturn v_count\n}\n",
		"func main() {\nvar v_n int\nfmt.Scan(&v_n)\nfmt.Printf(`%d // %d`, v_total(v_n), v_steps(v_n))\n}\n",
	}, []string{"pad%d := 17 * 4", "if %d < 0 { println(1) }"}},
	{"rust", "main.rs", "//", []string{
		"fn v_total(v_n: u64) -> u64 {\nreturn (1..=v_n).filter(|v_i| v_i % 3 == 0 || v_i % 5 == 0).map(|v_i| v_i * v_i).sum();\n}\n",
		"fn v_steps<'a>(v_from: &'a u64) -> u32 {\nlet mut v_n = *v_from;\nlet mut v_count = 0;\nwhile v_n != 1 {\nv_n = if v_n % 2 == 0 { v_n / 2 } else { 3 * v_n + 1 };\nv_count += 1;\n}\nreturn v_count;\n}\n",
		"fn main() {\nlet v_n = 27;\nprintln!(\"{} and {}\", v_total(v_n), v_steps(&v_n));\n}\n",
	}, []string{"let pad%d = 17 * 4;", "if %d < 0 { drop(1); }"}},
	// These two are an operator's, from testdata/languages.
	{"lua", "main.lua", "--", []string{
		"function v_total(v_n)\nlocal v_sum = 0\nfor v_i = 1,v_n do\nif v_i % 3 == 0 or v_i % 5 == 0 then\nv_sum = v_sum + v_i * v_i\nend\nend\nreturn v_sum\nend\n",
		"function v_steps(v_n)\nlocal v_count = 0\nwhile v_n ~= 1 do\nv_n = v_n % 2 == 0 and v_n // 2 or 3 * v_n + 1\nv_count = v_count + 1\nend\nprint(v_count, v_total(v_n))\nend\n",
	}, []string{"local pad%d = 17 * 4", "if %d < 0 then math.abs(1) end"}},
	{"pascal", "main.pas", "//", []string{
		"function v_total(v_n: integer): integer;\nbegin\nv_total := 0;\nfor v_i := 1 to v_n do\nif (v_i mod 3 = 0) or (v_i mod 5 = 0) then v_total := v_total + v_i * v_i;\nend;\n",
		"procedure v_steps(v_n: integer);\nbegin\nv_count := 0;\nwhile v_n <> 1 do begin\nif odd(v_n) then v_n := 3 * v_n + 1;\nv_n := v_n div 2;\ninc(v_count);\nend;\nwriteln('steps: ', v_count);\nend;\n",
	}, []string{"pad%d := 17 * 4;", "if %d < 0 then halt(1);"}},
}

func TestMain(m *testing.M) {
	if _, err := grader.AddLanguages("testdata/languages"); err != nil {
		panic(err)
	}
	m.Run()
}

// others solve the Python sample's task in their own ways.
var others = []string{
	"n = int(input())\nt = sum(k ** 2 for k in range(n + 1) if not (k % 3 and k % 5))\nc = 0\nwhile n > 1:\n    if n & 1:\n        n = n * 3 + 1\n    else:\n        n >>= 1\n    c = c + 1\nprint(t, 'and', c)\n",
	"def steps(n):\n    if n == 1:\n        return 0\n    return 1 + steps([n // 2, 3 * n + 1][n % 2])\nn = int(input())\nall = set(range(0, n + 1, 3)) | set(range(0, n + 1, 5))\nprint('%d and %d' % (sum(map(lambda x: x * x, all)), steps(n)))\n",
}

func (s sample) text() string { return strings.Join(s.functions, "") }

func (s sample) with(text string) similarity.Submission {
	return similarity.Submission{Language: s.language, Files: []exercises.File{{Name: s.file, Content: text}}}
}

func (s sample) disguised(t *rapid.T, padded bool) string {
	var out strings.Builder
	for i, line := range strings.Split(strings.Join(rapid.Permutation(s.functions).Draw(t, "order"), ""), "\n") {
		code := strings.TrimLeft(line, " ")
		indent := strings.Repeat("\t", (len(line)-len(code))/4)
		if padded && code != "" && rapid.Bool().Draw(t, "pad") {
			fmt.Fprintf(&out, indent+rapid.SampledFrom(s.padding).Draw(t, "padding")+"\n", i)
		}
		code = strings.ReplaceAll(code, ", ", rapid.SampledFrom([]string{",", " ,  ", ",\n"}).Draw(t, "comma"))
		code = strings.ReplaceAll(code, ") {", rapid.SampledFrom([]string{"){", ")\n{"}).Draw(t, "brace"))
		out.WriteString(indent + code + rapid.SampledFrom([]string{"\n", "\r\n\r\n", " " + s.comment + " while (x) return 'y\n"}).Draw(t, "end"))
	}
	suffix := rapid.StringMatching(`[a-z]{1,5}`).Draw(t, "suffix")
	return regexp.MustCompile(`\bv_(\w+)`).ReplaceAllString(out.String(), "my${1}_"+suffix)
}

func class(t *testing.T, submissions []similarity.Submission, given ...similarity.Submission) *similarity.Class {
	t.Helper()
	c, err := similarity.New(t.Context(), submissions, given)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func pairs(t *testing.T, threshold float64, submissions []similarity.Submission, given ...similarity.Submission) []similarity.Pair {
	t.Helper()
	found, _, err := class(t, submissions, given...).Pairs(t.Context(), threshold, 0)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestDisguisesHideNothing(t *testing.T) {
	for _, s := range samples {
		t.Run(s.language, func(t *testing.T) {
			rapid.Check(t, func(r *rapid.T) {
				for padded, least := range map[bool]float64{false: 1, true: 0.9} {
					text := s.disguised(r, padded)
					if got := pairs(t, 0, []similarity.Submission{s.with(s.text()), s.with(text)})[0].Similarity; got < least {
						r.Fatalf("similarity = %v, want at least %v for:\n%s", got, least, text)
					}
				}
			})
		})
	}
}

func TestDifferentWorkInOneLanguageIsNoMatch(t *testing.T) {
	for _, s := range samples {
		c := class(t, []similarity.Submission{s.with(s.functions[0]), s.with(s.functions[1]), s.with(s.functions[1])})
		if unlike, alike := c.Similarity(0, 1), c.Similarity(2, 1); unlike > 0.5 || alike < similarity.DefaultThreshold {
			t.Errorf("%s: got %v for two functions and %v for a copy, want only the copy reported", s.language, unlike, alike)
		}
	}
}

func TestOnlyTheCopyIsReported(t *testing.T) {
	s := samples[0]
	// The copy is buried in somebody else's program.
	all := []similarity.Submission{s.with(others[0]), s.with(s.text()), s.with(""), s.with("print(1)"), s.with(others[1] + s.text())}
	if got := pairs(t, similarity.DefaultThreshold, all); len(got) != 1 || got[0].A != 1 || got[0].B != 4 {
		t.Errorf("pairs = %v, want 1 and 4 alone", got)
	}
}

func TestGivenAndCommonCodeIsDiscounted(t *testing.T) {
	s := samples[0]
	two := []similarity.Submission{s.with(s.text() + "x = 1\nprint(x)\n"), s.with(s.text() + "while True:\n    break\n")}
	if got := pairs(t, similarity.DefaultThreshold, two); len(got) != 1 {
		t.Errorf("pairs = %v, want the one", got)
	}
	if got := pairs(t, 0.3, two, s.with(s.text())); len(got) != 0 {
		t.Errorf("with the starter given, pairs = %v, want none", got)
	}
	whole := slices.Repeat(two, 10)
	whole = append(whole, s.with(s.text()+others[0]), s.with(s.text()+others[0]))
	if got := pairs(t, similarity.DefaultThreshold, whole); len(got) != 1 || got[0].A != 20 {
		t.Errorf("in a class that all has it, pairs = %v, want the last two alone", got)
	}
}

func TestOnePersonAndEarlierTermsMakeNoPairsOfTheirOwn(t *testing.T) {
	all := slices.Repeat([]similarity.Submission{samples[0].with(samples[0].text())}, 3)
	all[0].Author, all[1].Author = "7", "7"
	all[1].Earlier, all[2].Earlier = true, true
	if got := pairs(t, 0, all); len(got) != 1 || got[0].A != 0 || got[0].B != 2 {
		t.Errorf("pairs = %v, want 0 and 2 alone", got)
	}
}

func TestALimitKeepsTheBestAndCountsAll(t *testing.T) {
	s := samples[0]
	all := []similarity.Submission{s.with(others[0]), s.with(others[1]), s.with("pass"), s.with(s.text()), s.with(s.text())}
	got, total, err := class(t, all).Pairs(t.Context(), 0, 1)
	if want := []similarity.Pair{{A: 3, B: 4, Similarity: 1}}; err != nil || total != 10 || !slices.Equal(got, want) {
		t.Errorf("pairs = %v of %d (%v), want %v of 10", got, total, err, want)
	}
}

func TestMatchesFollowMovedFunctionsAndSkipTheStarter(t *testing.T) {
	s := samples[0]
	f := s.functions
	c := class(t, []similarity.Submission{s.with(s.text()), s.with(f[2] + "print(0)\n" + f[1] + f[0])}, s.with(f[2]))
	want := []similarity.Match{
		{A: similarity.Span{First: 1, Last: 6}, B: similarity.Span{First: 11, Last: 16}},
		{A: similarity.Span{First: 7, Last: 12}, B: similarity.Span{First: 5, Last: 10}},
	}
	if got := c.Matches(0, 1); !slices.Equal(got, want) {
		t.Errorf("matches = %v, want %v", got, want)
	}
}

func TestClustersJoinPairs(t *testing.T) {
	got := similarity.Clusters([]similarity.Pair{{A: 1, B: 2}, {A: 5, B: 7}, {A: 0, B: 7}})
	if want := [][]int{{0, 5, 7}, {1, 2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("clusters = %v, want %v", got, want)
	}
}

func FuzzAnyTextGetsAScoreFromZeroToOne(f *testing.F) {
	for i, s := range samples {
		f.Add(uint8(i), s.text(), "} ) = ( x = else \\\n\"")
	}
	f.Fuzz(func(t *testing.T, which uint8, a, b string) {
		s := samples[int(which)%len(samples)]
		all := []similarity.Submission{s.with(a), s.with(b)}
		if got := pairs(t, 0, all); len(got) != 1 || got[0].Similarity > 1 {
			t.Errorf("pairs = %v, want one from 0 to 1", got)
		}
		for _, m := range class(t, all).Matches(0, 1) {
			if m.A.First < 1 || m.A.Last < m.A.First || m.A.Last > strings.Count(a, "\n")+1 {
				t.Errorf("match %v lies outside the text", m)
			}
		}
	})
}
