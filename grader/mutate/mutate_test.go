package mutate_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sparkler/grader/mutate"
)

func TestOnlyOperatorsAndValuesAreChanged(t *testing.T) {
	for _, row := range []struct{ language, source, want string }{
		{"python", "if a <= -b and not c: break  # x + y", "<=|< <=|== -| and|or not| break|continue"},
		{"python", "from m import *\nif __name__ == '__main__': f(*a, **b, s='1 + 2')", ""},
		{"python", `print(f"{a // 2}" + s, max(x), 0.5, 0x10)`, "//|/ //|* 2|3 2|1 max|min 0.5|1.5"},
		{"javascript", "const f = (a) => a !== 10n || !/a+b/.test(`${-a}`)", "!==|=== 10n|11n 10n|9n |||&& !| -|"},
		{"java", "import java.util.*;\nMap<String, List<int[]>> m = new HashMap<>(); return i < n && j > k;", "<|<= <|> &&||| >|>= >|<"},
		{"c", "#include <stdio.h>\nint a[100]; Node *p = f(a * b, *q); i++;", "*|+ ++|--"},
		{"cpp", "array<int, 3> a; function<int(int)> f; cout << (x < y) << (y > z);", "<|<= <|> >|>= >|<"},
		{"go", "func f(p *T) bool { n += p.x % m; return true }", "+=|-= +=|= %|* true|false"},
		{"rust", `let v: Vec<u8> = vec![]; for i in 0..n { println!("{}", t.0); }`, "0|1 ..|..="},
		{"added", "x = y + 1", "+|- 1|2 1|0"},
	} {
		var got []string
		for _, c := range mutate.All(row.language, row.source) {
			got = append(got, c.From+"|"+c.To)
		}
		if strings.Join(got, " ") != row.want {
			t.Errorf("%s: got %q, want %q", row.source, strings.Join(got, " "), row.want)
		}
	}
}

func TestAChangeIsMadeWhereItSaysInAnyText(t *testing.T) {
	pieces := strings.Split("a,é,1, ,\n,<,>,>>,*,+,-,!,(,),[,],.,\",',/*,*/,//,#,not,int,min", ",")
	rapid.Check(t, func(t *rapid.T) {
		language := rapid.SampledFrom(strings.Fields("python javascript java c cpp go rust")).Draw(t, "language")
		source := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "source"), "")
		for _, c := range mutate.All(language, source) {
			lines := strings.Split(source, "\n")
			line := []rune(lines[c.Line-1])
			lines[c.Line-1] = string(line[:c.Column-1]) + c.To + strings.TrimPrefix(string(line[c.Column-1:]), c.From)
			if got, want := c.Apply(source), strings.Join(lines, "\n"); got != want || got == source {
				t.Fatalf("%+v: got %q, want %q", c, got, want)
			}
		}
	})
}

func FuzzAll(f *testing.F) {
	languages := strings.Fields("python javascript java c cpp go rust")
	for i := range languages {
		f.Add(uint8(i), "int *p; List<int> é = min(a - 1, 0x1F) >= 2.5 && !b; // <\n")
	}
	f.Fuzz(func(t *testing.T, language uint8, source string) {
		for _, c := range mutate.All(languages[int(language)%len(languages)], source) {
			if got := c.Apply(source); got == source || len(got)-len(source) != len(c.To)-len(c.From) || c.Line < 1 || c.Line > strings.Count(source, "\n")+1 {
				t.Fatalf("%+v: got %q, want that one change", c, got)
			}
		}
	})
}
