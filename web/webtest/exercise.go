package webtest

import (
	"embed"
	"testing"

	"sparkler/exercises"
)

// What no student may ever be sent of the exercise that Echo returns.
const (
	HiddenMarker   = "marker-5813"
	SolutionMarker = "solution-2741"
)

//go:embed testdata/echo
var folders embed.FS

// Echo returns the Python exercise "echo", solved by print(input()). It has a
// hidden test and then a visible one, and the data file greeting.txt.
func Echo(t testing.TB) *exercises.Exercise {
	t.Helper()
	exercise, err := exercises.LoadFS(folders, "testdata/echo")
	if err != nil {
		t.Fatal(err)
	}
	return exercise
}
