package grader

import (
	"fmt"

	"sparkler/exercises"
)

// ExerciseCheck says whether an exercise is fit to be set. It is for staff.
type ExerciseCheck struct {
	// Problem is empty if it is.
	Problem string `json:"problem,omitempty"`
	// Solution is the result of a solution that fell short.
	Solution *Result `json:"solution,omitempty"`
}

// Passed reports whether nothing is wrong.
func (c ExerciseCheck) Passed() bool { return c.Problem == "" }

// CheckExercise confirms that an exercise's solution scores 100 and that its
// starter does not. grade judges a program against the exercise.
func CheckExercise(e *exercises.Exercise, grade func([]exercises.File) (Result, error)) (ExerciseCheck, error) {
	if len(e.Solution) == 0 {
		return ExerciseCheck{Problem: "there is no solution to try the tests with"}, nil
	}
	solution, err := grade(e.Solution)
	if err != nil {
		return ExerciseCheck{}, err
	}
	if len(solution.BrokenRules) > 0 {
		return ExerciseCheck{Problem: "the solution breaks a house rule", Solution: &solution}, nil
	}
	if solution.Score < 100 {
		return ExerciseCheck{Problem: fmt.Sprintf("the solution scores %g, not 100", solution.Score), Solution: &solution}, nil
	}
	starter, err := grade(e.Starter)
	if err == nil && starter.Score == 100 {
		return ExerciseCheck{Problem: "the starter already scores 100, so there is nothing to solve"}, nil
	}
	return ExerciseCheck{}, err
}
