package compare_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "sparkler/exercises" //nolint:revive // The tables are made of its names.
	"sparkler/grader/compare"
)

// The properties run on the same cases every time, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "20240229"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func icpc(flags string) Compare { return Compare{Rule: RuleICPC, Args: strings.Fields(flags)} }

var close6 = Compare{AbsoluteTolerance: 1e-6, RelativeTolerance: 1e-6}

func expect(t rapid.TB, c Compare, output, expected string, want bool) {
	t.Helper()
	if got, err := compare.Match(c, output, expected); got != want || err != nil {
		t.Fatalf("%+v: %q for %q: got %v and %v, want %v", c, output, expected, got, err, want)
	}
}

func TestEachRuleTakesAndRefuses(t *testing.T) {
	for _, c := range []struct {
		compare       Compare
		expected      string
		takes, refuse []string
	}{
		{Compare{}, "a b\nc\n", []string{"\n a b \r\nc"}, []string{"a  b\nc", "a b\n\nc", "a b\n c", "A b\nc"}},
		{Compare{Rule: RuleExact}, "a\n", []string{"a\n"}, []string{"a", "a \n", "a\r\n"}},
		{Compare{Rule: RuleTokens}, "a b c", []string{"a\n\tb  c\n"}, []string{"ab c", "a b", "a\u00a0b c"}},
		{Compare{IgnoreCase: true}, "Zoë σ\xff", []string{"ZOË ς\xff"}, []string{"zoe σ\xff", "Zoë σ\xfe"}},
		{close6, "2.5", []string{"2.5000001", "25e-1", "+2.50"}, []string{"nan", "NaN", "inf", "-inf", "1e999", "0x1.4p1", "2.51", "2,5", "2.5 0", ""}},
		{close6, "5000000 0.25", []string{"5000000 0.2500001", "5000000.0 .25"}, []string{"5000001 0.25", "5000000.1 0.25", "5e6 0.25"}},
		{close6, "9007199254740993", nil, []string{"9007199254740992", "9007199254740992.0"}},
		{close6, "x=(0.0, 1.0).", []string{"x=(-0.0000001, 1)."}, []string{"y=(0.0, 1.0).", "x=(0.0,1.0).", "x=(0.0, 1.0)"}},
		{Compare{AbsoluteTolerance: 0.01}, "1.00", []string{"1.01", "0.99"}, []string{"1.0101"}},
		{Compare{RelativeTolerance: 0.1}, "0.0", []string{"0"}, []string{"1e-300"}},
		{Compare{AnyOrder: true}, "a\na\n b", []string{" b\n\na \na"}, []string{"a\n b\n b", "a\n b", "b\na\na"}},
		{Compare{AnyOrder: true, AbsoluteTolerance: 0.1}, "1.00 a\n1.05 b", []string{"1.00 b\n1.05 a"}, []string{"1.00 b\n1.05 b"}},
		{Compare{Rule: RulePattern}, "a+|b\\nc\n", []string{"aaa \n", "b\r\nc"}, []string{"aab", "xa", "a\nb"}},
		{Compare{Rule: RulePattern, IgnoreCase: true}, `(\w+) (?!no)\1`, []string{"Yes yes"}, []string{"no no", "yes yes!"}},
		{Compare{Rule: RuleContains}, "b\nc\n", []string{"ab\r\ncd"}, []string{"b c"}},
		{Compare{Rule: RuleExitCode}, "a", []string{"", "b"}, nil},
		{icpc(""), "Yes 1", []string{"\vyES\n1"}, []string{"Yes 1.0", "Yes 1 1", "Yes"}},
		{icpc(""), "é", nil, []string{"É"}},
		{icpc("case_sensitive space_change_sensitive"), "a b\n", []string{"a b\n"}, []string{"a b", " a b\n", "a\tb\n", "A b\n"}},
		{icpc("float_relative_tolerance 1e-6"), "5000000 nan", []string{"5000001 NAN", "5.e6 nan"}, []string{"nan nan", "inf nan", "5000000x nan", "5000000 0"}},
		{icpc("float_absolute_tolerance 0"), "1", []string{"1.0"}, []string{"1.0000001"}},
		{Compare{Rule: RuleCodeRunnerEquality}, " a\nb", []string{" a  \nb\n\n"}, []string{"a\nb", "\n a\nb"}},
		{Compare{Rule: RuleCodeRunnerNearEquality}, "a b\nc", []string{"\nA \t B\n \nc"}, []string{"ab\nc", "a b c"}},
		{Compare{Rule: RuleCodeRunnerRegex}, "^b.c$\n", []string{"a\nb\nc\nd"}, []string{"ab\nc"}},
		{Compare{Rule: RuleClassroomExact}, "a\nb\n", []string{" a\r\nb "}, []string{"a \nb"}},
		{Compare{Rule: RuleClassroomRegex}, `^(?=.*\d)a[^]b`, []string{" a1b c\n"}, []string{"x\na1b", "a b"}},
	} {
		for _, output := range c.takes {
			expect(t, c.compare, output, c.expected, true)
		}
		for _, output := range c.refuse {
			expect(t, c.compare, output, c.expected, false)
		}
	}
}

// literal holds every rule that compares with a text as it stands.
var literal = []Compare{
	{}, {Rule: RuleExact}, {Rule: RuleTokens}, {IgnoreCase: true}, close6, {AnyOrder: true},
	{Rule: RuleTokens, AnyOrder: true, IgnoreCase: true, RelativeTolerance: 1e-3},
	icpc(""), icpc("float_tolerance 1e-6 space_change_sensitive"),
	{Rule: RuleCodeRunnerEquality}, {Rule: RuleCodeRunnerNearEquality}, {Rule: RuleClassroomExact}, {Rule: RuleContains},
}

var (
	word = rapid.OneOf(rapid.StringMatching(`[a-zA-Zé]{1,3}|-?\d{1,3}(\.\d{1,2})?(e-?\d)?`), rapid.SampledFrom([]string{"nan", "inf", ".", "\xff", "1e999"}))
	gap  = rapid.StringMatching(`[ \t\n]{1,3}`)
	text = rapid.Custom(func(t *rapid.T) (text string) {
		for _, w := range rapid.SliceOfN(word, 1, 8).Draw(t, "words") {
			text += w + gap.Draw(t, "gap")
		}
		return text
	})
)

func TestEveryRuleTakesTheExpectedTextAndMissesNoWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := text.Draw(t, "text")
		for _, c := range literal {
			expect(t, c, s, s, true)
			expect(t, c, s, s+"more", false)
			expect(t, c, "more "+s, s, c.Rule == RuleContains)
		}
		valid := strings.TrimSpace(compare.Normal(strings.ToValidUTF8(s, "?")))
		for _, rule := range []Rule{RulePattern, RuleCodeRunnerRegex, RuleClassroomRegex} {
			// The lookahead, which changes nothing, takes the other engine.
			for _, start := range []string{"", "(?=)"} {
				expect(t, Compare{Rule: rule}, valid, start+regexp.QuoteMeta(valid), true)
				expect(t, Compare{Rule: rule}, valid+" more", start+regexp.QuoteMeta(valid), rule != RulePattern)
				expect(t, Compare{Rule: rule}, valid, start+regexp.QuoteMeta(valid+"more"), false)
			}
		}
	})
}

func TestEachRuleForgivesWhatItPromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := strings.ToValidUTF8(text.Draw(t, "text"), "?")
		respaced := strings.Join(strings.Fields(s), gap.Draw(t, "gap"))
		expect(t, Compare{Rule: RuleTokens}, respaced, s, true)
		expect(t, icpc(""), respaced, s, true)
		expect(t, Compare{Rule: RuleExact}, respaced, s, respaced == s)
		expect(t, Compare{IgnoreCase: true}, strings.ToUpper(s), s, true)
		expect(t, Compare{AnyOrder: true}, strings.Join(rapid.Permutation(strings.Split(s, "\n")).Draw(t, "lines"), "\n"), s, true)
		expect(t, Compare{Rule: RuleCodeRunnerNearEquality}, strings.NewReplacer(" ", "  ", "\n", "\n\n", "a", "A").Replace(s), s, true)
		for _, rule := range []Rule{RuleDefault, RuleCodeRunnerEquality} {
			expect(t, Compare{Rule: rule}, strings.ReplaceAll(s, "\n", " \r\n")+"\n", s, true)
		}
	})
}

// Each rule is held to a plain statement of it, on pairs so small that many match.
func TestEachRuleAgreesWithItsDefinition(t *testing.T) {
	small := rapid.StringMatching(`[aAb \n]{0,4}`)
	words := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	lineEnds, blanks, gaps := regexp.MustCompile(` +\n`), regexp.MustCompile(` +`), regexp.MustCompile(`\n+`)
	clean := func(s string) string { return lineEnds.ReplaceAllString(strings.TrimRight(s, " \n"), "\n") }
	forms := []struct {
		compare Compare
		form    func(string) string
	}{
		{Compare{}, func(s string) string { return clean(strings.TrimSpace(s)) }},
		{Compare{Rule: RuleExact, IgnoreCase: true}, strings.ToLower},
		{Compare{Rule: RuleTokens}, words},
		{Compare{Rule: RuleExitCode}, func(string) string { return "" }},
		{icpc(""), func(s string) string { return words(strings.ToLower(s)) }},
		{icpc("case_sensitive"), words},
		{icpc("space_change_sensitive"), strings.ToLower},
		{Compare{Rule: RuleClassroomExact}, strings.TrimSpace},
		{Compare{Rule: RuleCodeRunnerEquality}, clean},
		{Compare{Rule: RuleCodeRunnerNearEquality}, func(s string) string {
			return strings.ToLower(blanks.ReplaceAllString(gaps.ReplaceAllString(strings.TrimLeft(clean(s), "\n"), "\n"), " "))
		}},
	}
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(small, 6, 6).Draw(t, "texts")
		for _, output := range texts {
			for _, expected := range texts {
				for _, f := range forms {
					expect(t, f.compare, output, expected, f.form(output) == f.form(expected))
				}
				expect(t, Compare{Rule: RuleContains}, output, expected, strings.Contains(output, strings.TrimSpace(expected)))
			}
		}
	})
}

func TestATolerancePassesNearNumbersAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(-1e12, 1e12).Draw(t, "x")
		margin, want := 1e-6*max(1, math.Abs(x)), fmt.Sprintf("%.17e", x)
		for _, c := range []Compare{close6, icpc("float_tolerance 1e-6")} {
			for off, passes := range map[float64]bool{0.9: true, -0.9: true, 1.1: false, -1.1: false, math.NaN(): false, math.Inf(1): false} {
				expect(t, c, fmt.Sprint(x+off*margin), want, passes)
			}
		}
		n := rapid.Int64Range(-1<<62, 1<<62).Draw(t, "n")
		expect(t, Compare{AbsoluteTolerance: 9, RelativeTolerance: 9}, strconv.FormatInt(n+1, 10), strconv.FormatInt(n, 10), false)
	})
}

func TestManyNearLinesMatchInAnyOrder(t *testing.T) {
	var output, expected strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&output, "x %.7f\n", float64(1000-i)-1e-7)
		fmt.Fprintf(&expected, "x %d.0\n", i+1)
	}
	expect(t, Compare{AnyOrder: true, AbsoluteTolerance: 1e-6}, output.String(), expected.String(), true)
}

// fuzz holds, of rules that compare with a text, that none fails, that each takes
// the expected text itself, and that each refuses it with a word added.
func fuzz(f *testing.F, rules ...Compare) {
	f.Add("1.5 a\r\n\n-2e3\xff", "1.50 A\n-2000 nan")
	f.Fuzz(func(t *testing.T, output, expected string) {
		for _, c := range rules {
			if matches, err := compare.Match(c, output, expected); err != nil || !matches && compare.Explain(c, output, expected) == "" {
				t.Fatalf("%+v: got %v, want a verdict with a reason", c, err)
			}
			expect(t, c, expected, expected, true)
			expect(t, c, expected, expected+" more", false)
		}
	})
}

func FuzzDefault(f *testing.F)    { fuzz(f, literal[0]) }
func FuzzExact(f *testing.F)      { fuzz(f, literal[1]) }
func FuzzTokens(f *testing.F)     { fuzz(f, literal[2]) }
func FuzzIgnoreCase(f *testing.F) { fuzz(f, literal[3]) }
func FuzzTolerance(f *testing.F)  { fuzz(f, literal[4]) }
func FuzzAnyOrder(f *testing.F)   { fuzz(f, literal[5:7]...) }
func FuzzICPC(f *testing.F)       { fuzz(f, literal[7:9]...) }
func FuzzCodeRunner(f *testing.F) { fuzz(f, literal[9:11]...) }
func FuzzClassroom(f *testing.F)  { fuzz(f, literal[11:]...) }

func FuzzExitCode(f *testing.F) {
	f.Add("\xff", "(")
	f.Fuzz(func(t *testing.T, output, expected string) {
		expect(t, Compare{Rule: RuleExitCode}, output, expected, true)
	})
}

// FuzzSearch holds that the rules which search find a quoted word just where it is.
func FuzzSearch(f *testing.F) {
	f.Add("a (b+) c", "(b+)")
	f.Add("abb", "b+")
	f.Fuzz(func(t *testing.T, output, word string) {
		output, word = strings.ToValidUTF8(output, "?"), strings.Join(strings.Fields(strings.ToValidUTF8(word, "?")), "")
		for _, rule := range []Rule{RuleCodeRunnerRegex, RuleClassroomRegex} {
			expect(t, Compare{Rule: rule}, output, regexp.QuoteMeta(word), strings.Contains(output, word))
		}
	})
}

// FuzzPattern holds that what a pattern matches whole, it also finds.
func FuzzPattern(f *testing.F) {
	f.Add("aa", `(a)\1`)
	f.Add("b", `a)|(b`)
	f.Fuzz(func(t *testing.T, output, expected string) {
		output, expected = strings.TrimSpace(compare.Normal(output)), strings.TrimSpace(expected)
		_, _ = compare.Match(Compare{Rule: RuleClassroomRegex}, output, expected)
		whole, _ := compare.Match(Compare{Rule: RulePattern}, output, expected)
		if whole && !strings.Contains(output, "\n") {
			if found, err := compare.Match(Compare{Rule: RuleCodeRunnerRegex}, output, expected); !found && err == nil {
				t.Fatalf("%q matches all of %q, and is not found in it", expected, output)
			}
		}
	})
}
