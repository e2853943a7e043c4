package live

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"sparkler/classroom/activity"
	"sparkler/classroom/live/internal/query"
	"sparkler/classroom/mistake"
	"sparkler/grader"
)

const (
	// lookBack is how long before a class's start a run still shows on its tile.
	lookBack = time.Hour
	// recalledEvents and recalledResults are for each student and exercise.
	recalledEvents, recalledResults = 20, 3
)

// reading is what the database says of a class.
type reading struct {
	class     Class
	students  []query.ListStudentsRow
	progress  map[int64][]query.ListProgressRow
	presenter query.FindPresenterRow
	// past is of the exercises that the room does not have yet, oldest first.
	past []event
}

// reload brings the rooms into line with the database, and tells the views of
// what has changed. Call it after writing to live_class, with that class's id or else 0.
// A class that cannot be read keeps the room it has, and is an error only to its own caller.
func (h *Hub) reload(ctx context.Context, classID int64) error {
	h.loading.Lock()
	defer h.loading.Unlock()
	rows, err := query.New(h.db).ListRunning(ctx)
	if err != nil {
		return err
	}
	readings, failures := map[int64]reading{}, map[int64]error{}
	for _, row := range rows {
		if h.db.Now().Sub(time.UnixMilli(row.StartedAt)) >= MaxLength {
			err = h.end(ctx, row.ID)
		} else {
			readings[row.ID], err = h.read(ctx, row)
		}
		if err != nil {
			delete(readings, row.ID)
			failures[row.ID] = fmt.Errorf("live class %d: %w", row.ID, err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for id, err := range failures {
		if h.unreadable[id] == nil {
			h.log.Error("cannot read a live class", "error", err)
		}
	}
	h.unreadable = failures
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, r := range h.rooms {
		if _, running := readings[id]; !running && failures[id] == nil {
			delete(h.rooms, id)
			h.markClass(r)
		}
	}
	for _, read := range readings {
		h.apply(read)
	}
	return failures[classID]
}

func (h *Hub) read(ctx context.Context, row query.ListRunningRow) (read reading, err error) {
	q := query.New(h.db)
	class := Class{
		ID: row.ID, CourseID: row.CourseID, Section: row.Section.String, SectionID: row.SectionID.Int64,
		AssignmentID: row.AssignmentID.Int64, Paused: row.Paused == 1, StartedAt: time.UnixMilli(row.StartedAt).UTC(),
	}
	exercises, err := q.ListClassExercises(ctx, row.ID)
	if err != nil {
		return read, err
	}
	var known Class
	h.mu.Lock()
	if r := h.rooms[row.ID]; r != nil {
		known = r.Class
	}
	h.mu.Unlock()
	read.progress = map[int64][]query.ListProgressRow{}
	for _, e := range exercises {
		exercise := Exercise{ID: e.ID, Slug: e.Slug, Title: e.Title, Language: e.Language, versionID: e.VersionID}
		class.Exercises = append(class.Exercises, exercise)
		if read.progress[e.ID], err = q.ListProgress(ctx, e.ID); err != nil {
			return read, err
		}
		if _, had := known.exercise(e.ID); !had {
			past, err := h.recall(ctx, exercise, class.StartedAt.Add(-lookBack))
			if err != nil {
				return read, err
			}
			read.past = append(read.past, past...)
		}
	}
	slices.SortStableFunc(read.past, func(a, b event) int { return a.at.Compare(b.at) })
	class.Current, _ = class.exercise(row.ExerciseID)
	class.Title = cmp.Or(row.Assignment.String, class.Current.Title)
	read.class = class
	if read.presenter, err = h.findPresenter(ctx, row.ID); err != nil {
		return read, err
	}
	read.students, err = q.ListStudents(ctx, query.ListStudentsParams{ID: row.ID, Now: h.db.Now().UnixMilli()})
	return read, err
}

// recall reads what students have lately done in an exercise.
func (h *Hub) recall(ctx context.Context, e Exercise, since time.Time) (past []event, err error) {
	q := query.New(h.db)
	edits, err := q.ListLastEdits(ctx, query.ListLastEditsParams{ExerciseID: e.ID, Since: since.UnixMilli()})
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		past = append(past, event{place: place{edit.PersonID, e.ID}, kind: typed, at: time.UnixMilli(edit.SavedAt)})
	}
	recorded, err := activity.Latest(ctx, h.db, e.ID, since, recalledEvents)
	if err != nil {
		return nil, err
	}
	for _, record := range recorded {
		made := event{place: place{record.PersonID, e.ID}, kind: eventKind(record.Kind), at: record.At, ok: record.OK}
		// A record without a readable detail still shows that its student was there.
		_ = json.Unmarshal(record.Detail, &made.detail)
		past = append(past, made)
	}
	whole, err := h.courses.Version(ctx, e.versionID)
	if err != nil {
		return nil, err
	}
	results, err := q.ListLastResults(ctx, query.ListLastResultsParams{ExerciseID: e.ID, Since: since.UnixMilli(), Most: recalledResults})
	for _, row := range results {
		var result grader.Result
		if err := json.Unmarshal([]byte(row.Report), &result); err != nil {
			// Its score still counts, which comes from the student's progress.
			h.log.Warn("a result is left off a live class", "person", row.PersonID, "exercise", e.ID, "error", err)
			continue
		}
		past = append(past, tested(place{row.PersonID, e.ID}, submitted, time.UnixMilli(row.GradedAt), whole, result))
	}
	return past, err
}

// apply makes a room what was read. The caller holds mu.
func (h *Hub) apply(read reading) {
	r := h.rooms[read.class.ID]
	if r == nil {
		r = &room{students: map[int64]*student{}, resumedAt: read.class.StartedAt, mistakes: map[groupID]mistake.Mistake{}}
		h.rooms[read.class.ID] = r
	} else if r.Paused && !read.class.Paused || r.Current.ID != read.class.Current.ID {
		r.resumedAt = h.db.Now()
	}
	changed := !reflect.DeepEqual(r.Class, read.class)
	if f := r.front; f != nil && f.personID != 0 && f.personID != read.presenter.ID {
		r.front, changed = f.again(), true
	}
	for _, e := range r.Exercises {
		// Nothing more is heard of an exercise that the class leaves. If it returns, all is read anew.
		if _, stays := read.class.exercise(e.ID); !stays {
			for _, s := range r.students {
				delete(s.work, e.ID)
			}
		}
	}
	r.Class = read.class

	before := r.students
	r.students = make(map[int64]*student, len(read.students))
	for _, row := range read.students {
		if row.Reaches == 0 {
			continue
		}
		s := before[row.ID]
		if delete(before, row.ID); s == nil {
			s = &student{id: row.ID, work: map[int64]*work{}}
			h.markDesks(s.id, all...)
		}
		s.name, r.students[row.ID] = row.Name, s
	}
	for id := range before {
		h.markDesks(id, all...)
	}
	for _, e := range read.past {
		if s := r.students[e.personID]; s != nil {
			r.note(s, e)
		}
	}
	for _, s := range r.students {
		if changed || s.arrivedAt.IsZero() {
			h.seat(r, s)
		}
		for _, e := range r.Exercises {
			s.in(e.ID).standing = standing{}
		}
	}
	for exerciseID, rows := range read.progress {
		for _, row := range rows {
			if s := r.students[row.PersonID]; s != nil {
				s.in(exerciseID).standing = standing{submitted: true, completed: row.Passes > 0, best: row.BestScore}
			}
		}
	}
	if changed {
		h.markClass(r)
	} else {
		h.markWalls(r.ID, partRows, partFigures)
	}
}

// markClass has everything sent again to those in a class. The caller holds mu.
func (h *Hub) markClass(r *room) {
	h.markWalls(r.ID, all...)
	for id := range r.students {
		h.markDesks(id, all...)
	}
}
