package exercises

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestEveryKindOfTestSurvivesTheFolderFormat(t *testing.T) {
	fileText := rapid.Map(awkwardText, func(s string) string { return normalize(strings.ReplaceAll(s, "\x00", "")) })
	args := rapid.SliceOfN(fileText, 1, 3)
	compares := rapid.Custom(func(t *rapid.T) *Compare {
		tolerance := rapid.SampledFrom([]float64{0, 1e-9, 0.5})
		return rapid.SampledFrom([]*Compare{
			nil, {}, {Rule: RuleExitCode}, {Args: args.Draw(t, "args")}, {Rule: RuleICPC, Args: []string{"float_tolerance", "1e-6"}},
			{Rule: RuleTokens, AnyOrder: true, IgnoreCase: true},
			{AbsoluteTolerance: tolerance.Draw(t, "absolute"), RelativeTolerance: tolerance.Draw(t, "relative")},
		}).Draw(t, "compare")
	})
	files := rapid.Custom(func(t *rapid.T) (files []File) {
		for _, name := range []string{"a.files/b.in", "no", "x.bak"}[:rapid.IntRange(0, 3).Draw(t, "files")] {
			files = append(files, File{name, awkwardText.Draw(t, "file")})
		}
		return files
	})
	rapid.Check(t, func(t *rapid.T) {
		e := anyExercise.Draw(t, "exercise")
		e.Compare, e.Support = compares.Draw(t, "default"), []File{{"lib/a.txt", fileText.Draw(t, "support")}}
		e.Checker = &Checker{Language: "cpp", Main: "b.cc", Files: []File{{"a.cc", ""}, {"b.cc", ""}}, TimeLimit: time.Minute, MemoryLimit: 64}
		e.Interactor = &Checker{Language: LanguageShell, Files: []File{{"a.py", ""}, {"run", "#!/bin/sh"}}}
		e.Groups = []Group{
			{Name: "all, of it", StopOnFailure: true},
			{Name: "1", Group: "all, of it", Scoring: ScoreMin, Points: 2.5},
		}
		e.Wrong = []Labelled{
			{Name: "a", Files: e.Starter},
			{Name: "a-b", Files: e.Starter, Expect: []string{"time_limit"}, Allow: []string{"passed"}, Score: &ScoreRange{0, 0}},
			{Name: "c", Files: []File{{"a.c", ""}, {"b.py", ""}}, Language: "c", Main: "a.c", Expect: []string{Accepted}},
		}
		if e.Language == "c" {
			e.Wrong[2].Language = ""
		}
		for i := range e.Tests {
			test := &e.Tests[i]
			test.Args, test.Files, test.ExpectedFiles = args.Draw(t, "args"), files.Draw(t, "given"), files.Draw(t, "expected")
			test.Compare, test.Group, test.TimeLimit = compares.Draw(t, "own"), "1", time.Duration(i)*time.Second
			test.Message, test.Shown = strings.TrimSpace("a"+fileText.Draw(t, "message")), fileText.Draw(t, "shown")
			*rapid.SampledFrom([]*string{&test.Script, &test.Command}).Draw(t, "kind") = fileText.Draw(t, "code")
		}
		roundTrip(t, e)
	})
}

func TestAFaultInAKindOfTestIsExplained(t *testing.T) {
	for keys, want := range map[string]string{
		"compare: fuzzy":                                 "compare must be one of default, exact",
		"compare: checker":                               "needs a program in checker/",
		"compare: {rule: pattern, tolerance: 1}":         "go with the rules default and tokens",
		"compare: {tolerance: nan}":                      "tolerance must be a number",
		"compare: {rule: icpc, args: [float_tolerance]}": "needs a number after it",
		"compare: {rule: icpc, args: [loose]}":           `"loose" is not a flag`,
		"compare: pattern":                               "not a valid pattern",
		"args: -n 3":                                     "args must be a list",
		"files: {../a: b}":                               "must be a relative path",
		"group: g":                                       `there is no group named "g"`,
		"script: a, command: b":                          "both script and command",
		"script: '{{ STUDENT_ANSWER }}'":                 "write {{student_code}}",
	} {
		_, err := LoadFS(mapFS(map[string][]byte{"x.yaml": []byte("language: c\ntest_cases: [{expected_output: a)|(b, " + keys + "}]")}), "x.yaml")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
	for keys, want := range map[string]string{
		"groups: [{name: g}]":                                   `group "g" has no tests`,
		"groups: [{name: g, requires: [h]}, {name: h}]":         `no group named "h" comes before`,
		"groups: [{name: g}, {name: h, group: g, requires: g}]": "which it is part of",
		"checker: {time_limit: 3}":                              "no program in checker/",
		"wrong: [{name: b}]":                                    `no solution in "wrong/b/"`,
		"wrong: [{name: a, expect: slow}]":                      `not "slow"`,
		"wrong: [{name: a, score: [60, 20]}]":                   "a range such as",
		"wrong: [{name: a, expect: [accepted, wrong_answer]}]":  "no other verdict",
	} {
		_, err := LoadFS(mapFS(map[string][]byte{"exercise.yaml": []byte(minimal + keys + "\nid: x"), "wrong/a/main.py": nil}), ".")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
