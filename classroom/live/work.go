package live

import (
	"fmt"
	"strings"
	"time"

	"sparkler/classroom/activity"
	"sparkler/classroom/mistake"
)

// When a student counts as struggling.
const (
	lowScore   = 50
	tooOften   = 3
	stuckAfter = 5 * time.Minute
)

// The marks of tests, one character for each.
const (
	markPassed = "p"
	markFailed = "f"
	markNotRun = "-"
)

type eventKind string

const (
	typed     eventKind = "typed"
	ran                 = eventKind(activity.Run)
	tried               = eventKind(activity.Try)
	submitted eventKind = "submitted"
)

// event is something that a student did.
type event struct {
	place
	kind eventKind
	at   time.Time
	ok   bool
	detail
}

// detail is what package activity keeps of a run or a try, for a restart.
type detail struct {
	Output  string          `json:"output,omitempty"`
	Marks   string          `json:"marks,omitempty"`
	Mistake mistake.Mistake `json:"mistake,omitzero"`
}

// standing is what a student's submissions have earned.
type standing struct {
	submitted, completed bool
	best                 float64
}

// work is how a student is doing in one exercise.
type work struct {
	standing
	// code is empty until an edit is heard or a wall asks for it.
	code              code
	typedAt, activeAt time.Time
	// last is the last run, try or submission, and tests the last that was no run.
	last, tests event
	// mistake is the one that the student has not been seen to mend, made repeats times in a row.
	mistake mistake.Mistake
	repeats int
	// failingSince is the first failure after the last progress, and mostPassed that progress.
	failingSince time.Time
	mostPassed   int
}

// note takes in an event. The caller holds mu.
func (r *room) note(s *student, e event) {
	if !e.at.Before(r.StartedAt) {
		s.visit(e.exerciseID, e.at)
	}
	w := s.in(e.exerciseID)
	if w.activeAt = e.at; e.kind == typed {
		w.typedAt = e.at
		return
	}
	made := e.Mistake
	switch {
	case made.Key != "":
	case !e.ok:
		// A run that was stopped shows nothing either way.
		made = w.mistake
	case e.kind == ran && !w.tests.Mistake.Compile:
		// That a program runs does not show that it passes the test that it failed.
		made = w.tests.Mistake
	case e.kind == tried && w.tests.Mistake.Hidden:
		made, e.Mistake = w.tests.Mistake, w.tests.Mistake
	}
	if made.Key != w.mistake.Key {
		w.repeats = 0
	}
	if made.Key != "" && (w.repeats == 0 || !e.ok && e.Mistake.Key != "") {
		w.repeats++
	}
	if w.last, w.mistake = e, made; e.kind != ran {
		w.tests = e
	}
	if passed := strings.Count(e.Marks, markPassed); passed > w.mostPassed || made.Key == "" {
		w.mostPassed, w.failingSince = max(passed, w.mostPassed), time.Time{}
	}
	if made.Key != "" && w.failingSince.IsZero() {
		w.failingSince = e.at
	}
}

// trouble says why a student who is there needs help, and how much. It is empty and 0 if they do not.
func (r *room) trouble(s *student, w *work, now time.Time) (reason string, need int) {
	if w.completed {
		return "", 0
	}
	add := func(weight int, format string, args ...any) {
		if need += weight; reason == "" {
			reason = fmt.Sprintf(format, args...)
		}
	}
	since := func(t time.Time) time.Duration {
		if r.Paused {
			return 0
		}
		return min(now.Sub(t), now.Sub(s.arrivedAt), now.Sub(r.resumedAt))
	}
	if w.repeats >= tooOften {
		add(2*w.repeats, "Same error ×%d", w.repeats)
	}
	if stuck := since(w.failingSince); !w.failingSince.IsZero() && stuck >= stuckAfter {
		add(int(stuck.Minutes()), "Stuck for %d min", int(stuck.Minutes()))
	} else if still := since(w.activeAt); still >= stuckAfter {
		add(int(stuckAfter.Minutes()), "Idle for %d min", int(still.Minutes()))
	}
	// Tests that pass since then show that the score is out of date.
	if w.submitted && w.best < lowScore && (w.tests.kind != tried || w.mistake.Key != "") {
		add(4, "Scored %d%%", int(w.best))
	}
	return reason, need
}
