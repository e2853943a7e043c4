package mcp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"sparkler/classroom/course"
	"sparkler/exercises"
	"sparkler/grader"
)

const (
	// maxDetailed is how many failed tests are shown in full, and maxDetail bounds each of their texts.
	maxDetailed = 5
	maxDetail   = 1 << 10
	maxTests    = 200
)

// Exercises are those that one caller may see. A course of 0 is the first that fits.
type Exercises interface {
	list(ctx context.Context, courseID int64) ([]exerciseInfo, error)
	find(ctx context.Context, courseID int64, id string) (*exercises.Exercise, error)
	// grade returns no more of a hidden test than the caller may know.
	grade(ctx context.Context, courseID int64, id string, source course.Source) (grader.Result, error)
}

type inCourse struct {
	Course int64 `json:"course,omitempty" jsonschema:"A course's number, for somebody who is in several."`
}

type exerciseQuery struct {
	Exercise string `json:"exercise,omitempty" jsonschema:"An id, to get that exercise alone with its task and starter files."`
	inCourse
}

type exerciseInfo struct {
	ID       string            `json:"id"`
	Title    string            `json:"title"`
	Language string            `json:"language"`
	Task     string            `json:"task,omitempty"`
	Starter  map[string]string `json:"starter,omitempty"`
}

type exerciseList struct {
	Exercises []exerciseInfo `json:"exercises"`
}

type gradeRequest struct {
	Exercise string            `json:"exercise" jsonschema:"An id from list_exercises."`
	Code     string            `json:"code,omitempty" jsonschema:"The program, in the exercise's language."`
	Files    map[string]string `json:"files,omitempty" jsonschema:"A program of several files, by their names, in place of code."`
	inCourse
}

type gradedTest struct {
	Name     string         `json:"name"`
	Verdict  grader.Verdict `json:"verdict"`
	Hidden   bool           `json:"hidden,omitempty"`
	Input    string         `json:"input,omitempty"`
	Expected string         `json:"expected,omitempty"`
	Actual   string         `json:"actual,omitempty"`
	Stderr   string         `json:"stderr,omitempty"`
	Message  string         `json:"message,omitempty"`
}

type gradeResult struct {
	Score         float64      `json:"score" jsonschema:"From 0 to 100."`
	Passed        bool         `json:"passed"`
	PassedTests   int          `json:"passed_tests"`
	TotalTests    int          `json:"total_tests"`
	Feedback      string       `json:"feedback"`
	CompileOutput string       `json:"compile_output,omitempty"`
	Tests         []gradedTest `json:"tests" jsonschema:"Up to 200. The first five visible ones that failed have their details."`
}

func (s server) addExerciseTools() {
	addTool(s, "list_exercises", "List exercises", reads, "List the programming exercises that grade knows, or get one's task and starter files.",
		func(ctx context.Context, who caller, in exerciseQuery) (exerciseList, error) {
			if in.Exercise == "" {
				list, err := who.exercises.list(ctx, in.Course)
				return exerciseList{list}, err
			}
			e, err := who.exercises.find(ctx, in.Course, in.Exercise)
			if err != nil {
				return exerciseList{}, err
			}
			info := exerciseInfo{in.Exercise, e.Title, e.Language, clip(e.Description, maxPart), map[string]string{}}
			for _, f := range e.Starter {
				info.Starter[f.Name] = clip(f.Content, maxPart/len(e.Starter))
			}
			return exerciseList{[]exerciseInfo{info}}, nil
		})
	addTool(s, "grade", "Grade a program", reads,
		"Run a program against an exercise's tests, and return its score and what failed. Nothing is submitted. Of a hidden test you get the name and verdict at most.", grade)
}

func grade(ctx context.Context, who caller, in gradeRequest) (gradeResult, error) {
	var source course.Source
	if in.Code != "" || len(in.Files) == 0 {
		source.Code = &in.Code
	}
	for _, name := range slices.Sorted(maps.Keys(in.Files)) {
		source.Files = append(source.Files, exercises.File{Name: name, Content: in.Files[name]})
	}
	r, err := who.exercises.grade(ctx, in.Course, in.Exercise, source)
	out := gradeResult{
		Score: r.Score, Passed: r.Passed, PassedTests: r.PassedTests, TotalTests: r.TotalTests, Tests: []gradedTest{},
		Feedback: clip(strings.Join(r.Feedback, "\n"), maxStream/4), CompileOutput: clip(r.CompileOutput, maxStream/2),
	}
	detailed := 0
	for _, t := range r.Tests[:min(len(r.Tests), maxTests)] {
		shown := gradedTest{Name: t.Name, Verdict: t.Verdict, Hidden: t.Hidden}
		if !t.Hidden && t.Verdict != grader.Passed && detailed < maxDetailed {
			detailed++
			shown.Input, shown.Expected = clip(cmp.Or(t.Call, t.Input), maxDetail), clip(cmp.Or(t.Expected, t.ExpectedOutput), maxDetail)
			shown.Actual, shown.Stderr, shown.Message = clip(cmp.Or(t.Returned, t.ActualOutput), maxDetail), clip(t.Stderr, maxDetail), clip(t.Message, maxDetail)
		}
		out.Tests = append(out.Tests, shown)
	}
	return out, err
}
