package grader

import (
	"context"

	"sparkler/exercises"
	"sparkler/vmm/pool"
)

// DiscoverCases runs the solution on the exercise's unit test files, and returns
// the exercise with a test for each case that it did not list. An InputError
// says why the cases could not be found.
func (g *Grader) DiscoverCases(_ context.Context, _ string, _ pool.Priority, e *exercises.Exercise) (*exercises.Exercise, error) {
	if !e.HasUnlistedCases() {
		return e, nil
	}
	return nil, InputError("this version cannot run unit tests")
}
