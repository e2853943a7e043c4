package live

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/activity"
	"sparkler/classroom/course"
	"sparkler/classroom/draft"
	"sparkler/classroom/mistake"
	"sparkler/classroom/submission"
	"sparkler/exercises"
	"sparkler/grader"
)

// keptOutput is how many bytes of a run's output are kept. JSON may make six of each.
const keptOutput = 2000

// edited hears every edit of every draft.
func (h *Hub) edited(u draft.Update) {
	at, now := place{u.PersonID, u.ExerciseID}, h.db.Now()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.seats(at, func(r *room, s *student) {
		w := s.in(u.ExerciseID)
		w.code = code{files: u.Files, version: u.Version, file: u.File, position: u.Position}
		if u.AuthorID == 0 {
			w.code.position = -1
		}
		if u.AuthorID == u.PersonID {
			if now.Sub(w.typedAt) >= typingFor || s.exerciseID != u.ExerciseID {
				h.markWalls(r.ID, partRows, partFigures)
			}
			h.follows(s, at)
			r.note(s, event{place: at, kind: typed, at: now})
		}
		h.showChange(r, s)
	})
	for _, hear := range onChange {
		hear(h, at)
	}
}

// watched hears which staff have a draft open.
func (h *Hub) watched(personID, exerciseID int64, staff []account.Person) {
	h.mu.Lock()
	defer h.mu.Unlock()
	at := place{personID, exerciseID}
	delete(h.watchers, at)
	for _, who := range staff {
		h.watchers[at] = append(h.watchers[at], who.Name)
	}
	h.markDesks(personID, partWatchers)
}

// Tried takes in the result of trying an exercise's tests, as who was shown it.
func (h *Hub) Tried(ctx context.Context, who account.Person, exercise course.Exercise, result grader.Result) {
	whole, err := h.courses.Version(ctx, exercise.VersionID)
	if err != nil {
		h.log.ErrorContext(ctx, "cannot record a try", "error", err)
		return
	}
	// Staff are told the hidden tests' verdicts too, which no record may hold.
	result.Tests = slices.DeleteFunc(slices.Clone(result.Tests), func(t grader.TestResult) bool { return t.Hidden })
	e := tested(place{who.ID, exercise.ID}, tried, h.db.Now(), whole, result)
	var failures []string
	for _, t := range result.Tests {
		if t.Verdict != grader.Passed {
			failures = append(failures, t.Name+": "+t.Message)
		}
	}
	e.Output = tail(cmp.Or(result.CompileOutput, strings.Join(failures, "\n")), keptOutput)
	summary := fmt.Sprintf("%d of %d tests passed.", len(result.Tests)-len(failures), len(result.Tests))
	h.happen(ctx, e, e.at, summary+" "+e.Mistake.ForStudent(false))
}

// Graded takes in a submission's result. It is for submission.Config.OnGraded.
func (h *Hub) Graded(ctx context.Context, g submission.News) {
	whole, err := h.courses.Version(ctx, g.VersionID)
	if err != nil {
		h.log.ErrorContext(ctx, "cannot show a result to a live class", "error", err)
		return
	}
	e := tested(place{g.PersonID, g.ExerciseID}, submitted, h.db.Now(), whole, g.Result)
	h.loading.RLock()
	defer h.loading.RUnlock()
	h.show(e, func(w *work) {
		w.standing = standing{submitted: true, completed: w.completed || g.Result.Passed, best: max(w.best, g.Result.Score)}
	})
	h.giveHint(ctx, e)
}

// tested describes a result, with a mark for each of the exercise's tests.
func tested(at place, kind eventKind, when time.Time, whole *exercises.Exercise, result grader.Result) event {
	verdicts := map[string]string{}
	for _, t := range result.Tests {
		if verdicts[t.Name] = markFailed; t.Verdict == grader.Passed {
			verdicts[t.Name] = markPassed
		}
	}
	var marks strings.Builder
	for _, t := range whole.Tests {
		marks.WriteString(cmp.Or(verdicts[t.Name], markNotRun))
	}
	return event{
		place: at, kind: kind, at: when, ok: !strings.Contains(marks.String(), markFailed),
		detail: detail{Marks: marks.String(), Mistake: mistake.OfResult(whole.Language, result, whole.Tests)},
	}
}

// happen records a run or a try and shows it. A failure is logged, since the
// student has their answer already.
func (h *Hub) happen(ctx context.Context, e event, began time.Time, summary string) {
	ctx = context.WithoutCancel(ctx)
	h.loading.RLock()
	defer h.loading.RUnlock()
	h.show(e, func(*work) {})
	text, err := json.Marshal(e.detail)
	if err == nil {
		err = activity.Record(ctx, h.db, activity.Event{
			PersonID: e.personID, ExerciseID: e.exerciseID, Kind: activity.Kind(e.kind), At: began, OK: e.ok, Summary: summary, Detail: text,
		})
	}
	if err != nil {
		h.log.ErrorContext(ctx, "cannot record a run or a try", "error", err)
	}
	h.giveHint(ctx, e)
}

func (h *Hub) show(e event, also func(*work)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.seats(e.place, func(r *room, s *student) {
		h.follows(s, e.place)
		r.note(s, e)
		also(s.in(e.exerciseID))
		h.markWalls(r.ID, partRows, partFigures, partGroups)
		h.showChange(r, s)
	})
}

// tail returns the end of text, in at most so many bytes.
func tail(text string, most int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-most):], "")
}
