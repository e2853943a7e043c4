package importer_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sparkler/exercises"
	"sparkler/exercises/importer"
)

var legacy = tree{
	"twice/problem.yaml":                     "author: Ada\nlicense: cc0\nvalidator_flags: float_tolerance 1e-6\nlimits: {time_multiplier: 3, memory: '512'}\n",
	"twice/problem_statement/problem.en.tex": `\problemname{Twice \& more}Print $2n$. \includegraphics{plot}\mystery`,
	"twice/problem_statement/problem.sv.tex": `\problemname{Dubbelt}Skriv $2n$.`,
	"twice/problem_statement/plot.png":       "picture",
	"twice/data/sample/1.in":                 "1\n", "twice/data/sample/1.ans": "2\n",
	"twice/data/secret/a.in": "5\n", "twice/data/secret/a.ans": "10\n", "twice/data/secret/a.hint": "Try five.\n",
	"twice/input_validators/check.py":               "",
	"twice/submissions/accepted/a.py":               "print(2 * int(input()))\n",
	"twice/submissions/accepted/b.cc":               "int main() {}\n",
	"twice/submissions/accepted/c.hs":               "main = return ()\n",
	"twice/submissions/accepted/old.py":             "print 2 * input()\n",
	"twice/submissions/time_limit_exceeded/slow.py": "while True: pass\n",
	"twice/submissions/stray.py":                    "pass\n",
}

var modern = tree{
	"problem.yaml":            "problem_format_version: 2025-09\ntype: [scoring]\nname: {en: Par\u200cts}\nlimits: {time_limit: 1.5}\nconstants: {most: 9}\n",
	"statement/problem.en.md": "At most {{most}}.\n\n![A plot](plot.svg)\n{{nextsample}}", "statement/plot.svg": "<svg/>",
	"output_validator/judge.py": "LIMIT = {{most}}\n",
	"data/sample/1.in":          "1\n", "data/sample/1.ans": "1\n",
	"data/secret/easy/test_group.yaml": "max_score: 40\noutput_validator_args: [loose]\n",
	"data/secret/easy/1.in":            "2\n", "data/secret/easy/1.ans": "2\n", "data/secret/easy/1.yaml": "args: [--fast]\n", "data/secret/easy/1.files/words.txt": "word\n",
	"data/secret/hard/test_group.yaml": "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/easy\n",
	"data/secret/hard/1.in":            "3\n", "data/secret/hard/1.ans": "3\n", "data/secret/hard/more/2.in": "4\n", "data/secret/hard/more/2.ans": "4\n",
	"submissions/submissions.yaml": "some/{a,b}.py: {score: 40}\nsome/slow*: {required: [TLE], permitted: [AC, TLE]}\n",
	"submissions/accepted/a.py":    "print(input())\n",
	"submissions/some/a.py":        "print(2)\n", "submissions/some/slow.py": "while True: pass\n", "submissions/some/any.py": "pass\n",
}

func TestALegacyPackageIsCarriedOver(t *testing.T) {
	im := legacy.read(t)
	e := im.Exercise
	equal(t, "heading", []string{e.ID, e.Title, e.Language}, []string{"twice", "Twice & more", "cpp"})
	contains(t, e.Description, "Print $2n$. ![Figure](images/plot.png)", "## Sample 1\n\nInput:\n\n```\n1\n```", "By Ada. Licence: cc0.")
	equal(t, "tests", e.Tests, []exercises.Test{
		{Name: "sample/1", Input: "1\n", ExpectedOutput: "2\n", Points: 1, Group: "All tests"},
		{Name: "secret/a", Input: "5\n", ExpectedOutput: "10\n", Points: 1, Group: "All tests", Hidden: true, Message: "Try five."},
	})
	equal(t, "groups", e.Groups, []exercises.Group{{Name: "All tests", Scoring: exercises.ScoreAll, StopOnFailure: true}})
	equal(t, "compare", *e.Compare, exercises.Compare{Rule: exercises.RuleICPC, Args: []string{"float_tolerance", "1e-6"}})
	equal(t, "timing", *im.Timing, importer.Timing{Multiplier: 3, Resolution: time.Second})
	equal(t, "memory", e.MemoryLimit, 512)
	equal(t, "labels", fmt.Sprint(e.Wrong[0].Expect, e.Wrong[1].Expect, e.Wrong[1].Allow, len(e.Wrong)), "[accepted] [output_limit time_limit] [output_limit passed time_limit wrong_answer] 2")
	wantOmitted(t, im, "problem_statement/problem.sv.tex", `\mystery in problem_statement/problem.en.tex`, "input_validators",
		"submissions/accepted/c.hs", "submissions/accepted/old.py", "submissions/stray.py")

	e = legacy.readAll(t, importer.Options{Language: "python", Locale: "sv"})[0].Exercise
	equal(t, "choices", []string{e.Title, e.Language, e.Solution[0].Content}, []string{"Dubbelt", "python", "print(2 * int(input()))\n"})
}

func TestAModernPackageIsCarriedOver(t *testing.T) {
	im := modern.read(t)
	e := im.Exercise
	contains(t, e.Description, "At most 9.\n\n![A plot](images/plot.svg)\n\n## Sample")
	equal(t, "title", e.Title, "Par\u200cts")
	equal(t, "time limit", e.TimeLimit, 1500*time.Millisecond)
	equal(t, "checker", asTree(e.Checker.Files), tree{"judge.py": "LIMIT = 9\n"})
	equal(t, "groups", e.Groups[2:], []exercises.Group{
		{Name: "secret/easy", Group: "secret", Scoring: exercises.ScoreAll, Points: 40},
		{Name: "secret/hard", Group: "secret", Scoring: exercises.ScoreSum, Points: 60, Requires: []string{"secret/easy"}},
	})
	easy := e.Tests[1]
	equal(t, "a test's own", fmt.Sprint(easy.Args, easy.Compare.Args, asTree(easy.Files)), "[--fast] [loose] map[words.txt:word\n]")
	equal(t, "points", []float64{e.Tests[0].Points, e.Tests[2].Points, e.Tests[3].Points}, []float64{0, 30, 30})
	equal(t, "labels", fmt.Sprintf("%.0f %v", e.Wrong[0].Score.Max, e.Wrong[1].Expect), "40 [output_limit time_limit]")
	wantOmitted(t, im, "submissions/some/any.py")
}

func TestSettingsThatWereNotGeneratedComeFromTheGeneratorsFile(t *testing.T) {
	e := modern.with("generators/generators.yaml", `test_group.yaml: {output_validator_args: [all]}
data:
  sample: {test_group.yaml: {args: [shown]}}
  secret: {data: {easy: {test_group.yaml: {output_validator_args: [stale]}}}}`).read(t).Exercise
	var got []string
	for _, test := range e.Tests[:3] {
		got = append(got, fmt.Sprint(e.CompareOf(test).Args, test.Args))
	}
	equal(t, "arguments", got, []string{"[all] [shown]", "[loose] [--fast]", "[all] []"})
}

func TestACommentOfDOMjudgesTakesThePlaceOfTheFoldersLabel(t *testing.T) {
	im := legacy.with(
		"twice/submissions/wrong_answer/either.py", "# @EXPECTED_RESULTS@: RUN-ERROR, timelimit\n",
		"twice/submissions/wrong_answer/lucky.py", "# @EXPECTED_RESULTS@: CORRECT,WRONG-ANSWER\n",
	).read(t)
	last := im.Exercise.Wrong[len(im.Exercise.Wrong)-1]
	equal(t, "label", fmt.Sprint(last.Name, last.Expect, last.Allow), "wrong_answer-either-py[memory_limit output_limit runtime_error time_limit] []")
	contains(t, fmt.Sprint(im.Omitted), "lucky.py its label allows it both to pass and to fail")
}

func TestAPackagesOwnMainProgramStartsTheStudents(t *testing.T) {
	e := legacy.with(
		"twice/include/python3/grader.py", "import sys\nimport twice\nprint(twice.solve(int(input())))\n",
		"twice/include/cpp/grader.cpp", "int main() {}\n", "twice/include/cpp/twice.h", "int solve(int);\n",
	).readAll(t, importer.Options{Language: "python"})[0].Exercise
	equal(t, "the student's file", e.Main, "twice.py")
	equal(t, "support", slices.Sorted(maps.Keys(asTree(e.Support))), []string{"grader.py", "main.cpp", "main.py", "twice.h"})
	equal(t, "a solution in C++", e.Wrong[0].Files[0].Name, "solution.cpp")
}

func TestPackagesThatWouldGradeWronglyAreRefused(t *testing.T) {
	for phrase, changes := range map[string][]string{
		"data/secret/b.ans is missing": {"twice/data/secret/b.in", "1"},
		"data/secret/b.in is missing":  {"twice/data/secret/b.ans", "1"},
		"output validator is missing":  {"twice/problem.yaml", "validation: custom"},
		"no language for .hs":          {"twice/problem.yaml", "validation: custom", "twice/output_validators/v.hs", "x"},
		"several output validators":    {"twice/problem.yaml", "validation: custom", "twice/output_validators/v.py", "x", "twice/output_validators/w.py", "x"},
		"submit-answer":                {"twice/problem.yaml", "problem_format_version: 2025-09\ntype: submit-answer"},
		`version is "2031"`:            {"twice/problem.yaml", "problem_format_version: 2031"},
		"lowest score":                 {"twice/problem.yaml", "type: scoring\ngrading: {objective: min}"},
		"problem.yaml is not valid":    {"twice/problem.yaml", "limits: [1"},
	} {
		legacy.with(changes...).wantRefusal(t, phrase)
	}
}

func TestEveryTestOfAPackageKeepsItsDataGroupAndScore(t *testing.T) {
	text := rapid.StringMatching(`[ -~é\n\t]{0,300}`)
	rapid.Check(t, func(t *rapid.T) {
		files := tree{"problem.yaml": "type: scoring", "data/secret/testdata.yaml": "on_reject: continue"}
		var want []exercises.Test
		for g := range rapid.IntRange(1, 3).Draw(t, "groups") {
			group, score := fmt.Sprintf("secret/g%d", g), rapid.IntRange(1, 100).Draw(t, "score")
			files["data/"+group+"/testdata.yaml"] = fmt.Sprintf("accept_score: %d\ngrader_flags: min", score)
			for i := range rapid.IntRange(1, 3).Draw(t, "tests") {
				test := exercises.Test{Name: fmt.Sprintf("%s/%d", group, i), Input: text.Draw(t, "in"), ExpectedOutput: text.Draw(t, "ans"), Points: float64(score), Hidden: true, Group: group}
				files["data/"+test.Name+".in"], files["data/"+test.Name+".ans"] = test.Input, test.ExpectedOutput
				want = append(want, test)
			}
		}
		e := files.read(t).Exercise
		equal(t, "tests", e.Tests, want)
		equal(t, "a group", e.Groups[1], exercises.Group{Name: "secret/g0", Group: "secret", Scoring: exercises.ScoreMin})
	})
}

func FuzzLegacyPackage(f *testing.F) {
	fuzz(f, legacy, "twice/problem.yaml", "twice/problem_statement/problem.en.tex", "twice/data/secret/testdata.yaml", "twice/data/secret/a.in")
}

func FuzzModernPackage(f *testing.F) {
	fuzz(f, modern, "problem.yaml", "statement/problem.en.md", "data/secret/hard/test_group.yaml", "submissions/submissions.yaml")
}
