package exercises

import "slices"

// Unit makes a test one case of a test framework's file.
type Unit struct {
	// File is one of the exercise's UnitFiles.
	File string `json:"file"`
	// Case is the framework's name for the case. Where it is empty, the test
	// stands for each case of the file that no other test names, until a run of
	// the solution has found them.
	Case string `json:"case,omitempty"`
}

// HasUnlistedCases reports whether some unit tests have yet to be found, which
// must happen before anything is graded.
func (e *Exercise) HasUnlistedCases() bool {
	return slices.ContainsFunc(e.Tests, func(t Test) bool { return t.Unit != nil && t.Unit.Case == "" })
}
