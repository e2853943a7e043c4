package grader

import (
	"errors"
	"fmt"
	"slices"

	"sparkler/exercises"
)

// ExerciseCheck says whether an exercise is fit to be set. It is for staff.
type ExerciseCheck struct {
	// Problem is empty if it is.
	Problem string `json:"problem,omitempty"`
	// Solution is the result of a solution that fell short.
	Solution *Result `json:"solution,omitempty"`
	// Wrong has what became of each labelled solution.
	Wrong []LabelCheck `json:"wrong,omitempty"`
}

// Passed reports whether nothing is wrong.
func (c ExerciseCheck) Passed() bool { return c.Problem == "" }

// CheckExercise confirms that an exercise's solution scores 100, that its
// starter does not, and that its tests catch its wrong solutions. Other ways in
// which those differ from their labels are reported, and are no Problem.
func CheckExercise(e *exercises.Exercise, grade func(Job) (Result, error)) (ExerciseCheck, error) {
	if len(e.Tests) == 0 {
		// Staff mark it by hand, so no program can pass or fail.
		return ExerciseCheck{}, nil
	}
	check, err := checkOwnPrograms(e, grade)
	if err != nil {
		return check, err
	}
	for _, labelled := range e.Wrong {
		found, err := CheckLabel(e, labelled, grade)
		if err != nil {
			return check, err
		}
		check.Wrong = append(check.Wrong, found)
		if found.fatal && check.Passed() {
			check.Problem = found.String()
		}
	}
	return check, nil
}

func checkOwnPrograms(e *exercises.Exercise, grade func(Job) (Result, error)) (ExerciseCheck, error) {
	if len(e.Solution) == 0 {
		return ExerciseCheck{Problem: "there is no solution to try the tests with"}, nil
	}
	solution, err := grade(NewJob(e, e.Solution))
	if err != nil {
		return blameChecker("the solution", err)
	}
	if len(solution.BrokenRules) > 0 {
		return ExerciseCheck{Problem: "the solution breaks a house rule", Solution: &solution}, nil
	}
	if solution.Score < 100 {
		return ExerciseCheck{Problem: fmt.Sprintf("the solution scores %g, not 100", solution.Score), Solution: &solution}, nil
	}
	if slices.ContainsFunc(e.Tests, func(t exercises.Test) bool { return t.IsGenerated() && t.Generator.PerStudent }) {
		if check, err := checkOtherStudents(e, grade); err != nil || !check.Passed() {
			return check, err
		}
	}
	unsolved := NewJob(e, e.Starter)
	unsolved.Impatient = true
	starter, err := grade(unsolved)
	if err == nil && starter.Score == 100 {
		return ExerciseCheck{Problem: "the starter already scores 100, so there is nothing to solve"}, nil
	}
	return blameChecker("the starter", err)
}

// checkOtherStudents tries the solution on the inputs of a few students.
func checkOtherStudents(e *exercises.Exercise, grade func(Job) (Result, error)) (ExerciseCheck, error) {
	job := NewJob(e, e.Solution)
	job.Groups, job.Tests = nil, slices.DeleteFunc(slices.Clone(e.Tests), func(t exercises.Test) bool { return !t.IsGenerated() || !t.Generator.PerStudent })
	for _, student := range []string{"a", "b", "c"} {
		result, err := grade(job.For(student))
		if err != nil {
			return blameChecker("the solution", err)
		}
		if result.PassedTests < result.TotalTests {
			return ExerciseCheck{Problem: "the solution fails on the inputs of some student", Solution: &result}, nil
		}
	}
	return ExerciseCheck{}, nil
}

// blameChecker turns a checker's failure into the author's problem.
func blameChecker(program string, err error) (ExerciseCheck, error) {
	if fault, ok := errors.AsType[CheckerError](err); ok {
		return ExerciseCheck{Problem: fmt.Sprintf("with %s, %s", program, fault)}, nil
	}
	return ExerciseCheck{}, err
}
