package embedding

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/exercises"
	"sparkler/grader/gradertest"
)

func TestAVisitorsRunEndsAtItsCPUTime(t *testing.T) {
	s := &Store{grader: gradertest.New(t), line: newLine(new(classroom.Clock))}
	gradertest.Need(t, s.grader, "python")
	usual := maxRunTime
	defer func() { maxRunTime = usual }()
	maxRunTime /= 100
	code, e := "while True: pass", &exercises.Exercise{Language: "python", Main: "main.py", TimeLimit: time.Minute}
	result, err := s.Run(t.Context(), "here", Embedded{Exercise: e}, "", course.Source{Code: &code}, "")
	if got := fmt.Sprintf("%+v", result); err != nil || !strings.Contains(got, " 0.05 s") {
		t.Errorf("got %s and %v, want it stopped at a hundredth of 5 s", got, err)
	}
}
