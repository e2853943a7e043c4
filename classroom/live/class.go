package live

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/live/internal/query"
)

// MaxLength is when a class ends by itself, so that a forgotten one shows nobody's homework.
const MaxLength = 8 * time.Hour

// Class is a live class.
type Class struct {
	ID       int64 `json:"id"`
	CourseID int64 `json:"course"`
	// Title is the assignment's, or the exercise's.
	Title string `json:"title"`
	// Section is empty for a class of the whole course.
	Section      string     `json:"section"`
	SectionID    int64      `json:"-"`
	AssignmentID int64      `json:"assignment"`
	Exercises    []Exercise `json:"exercises"`
	// Current is the exercise that students are sent to.
	Current   Exercise  `json:"current"`
	Paused    bool      `json:"paused"`
	StartedAt time.Time `json:"started"`
}

// Exercise is one of a class's exercises.
type Exercise struct {
	ID        int64  `json:"id"`
	Slug      string `json:"slug"`
	Title     string `json:"title"`
	Language  string `json:"language"`
	versionID int64
}

func (c Class) exercise(id int64) (Exercise, bool) {
	i := slices.IndexFunc(c.Exercises, func(e Exercise) bool { return e.ID == id })
	if i < 0 {
		return Exercise{}, false
	}
	return c.Exercises[i], true
}

// Plan says what a class is to be on, and for whom.
type Plan struct {
	// Slug names an exercise. With an AssignmentID it may be empty, for the assignment's first.
	Slug         string
	AssignmentID int64
	// SectionID is 0 for the whole course.
	SectionID int64
}

// Offer is what a class can be started on: what students are given.
type Offer struct {
	// Groups are the published assignments but for exams, and then the exercises for practice with the ID 0.
	Groups   []OfferGroup
	Sections []Section
}

// OfferGroup is an assignment with its exercises.
type OfferGroup struct {
	AssignmentID int64
	Title        string
	Exercises    []Exercise
}

// Section is a part of a course's students.
type Section struct {
	ID   int64
	Name string
}

var (
	errNoClass = classroom.Errorf(classroom.NotFound, "There is no such live class.")
	errEnded   = classroom.Errorf(classroom.Conflict, "This live class has ended.")
)

// Offer returns the choices for a new class, to a course's staff.
func (h *Hub) Offer(ctx context.Context, who account.Person, courseID int64) (offer Offer, err error) {
	in, err := h.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return offer, err
	}
	rows, err := query.New(h.db).ListOffered(ctx, in.ID)
	if err != nil {
		return offer, err
	}
	for i, row := range rows {
		if i == 0 || row.AssignmentID != rows[i-1].AssignmentID {
			offer.Groups = append(offer.Groups, OfferGroup{AssignmentID: row.AssignmentID.Int64, Title: row.Assignment.String})
		}
		group := &offer.Groups[len(offer.Groups)-1]
		group.Exercises = append(group.Exercises, Exercise{ID: row.ID, Slug: row.Slug, Title: row.Title})
	}
	sections, err := query.New(h.db).ListSections(ctx, in.ID)
	for _, row := range sections {
		offer.Sections = append(offer.Sections, Section(row))
	}
	return offer, err
}

func (o Offer) first(plan Plan) (exerciseID int64, err error) {
	if plan.SectionID != 0 && !slices.ContainsFunc(o.Sections, func(s Section) bool { return s.ID == plan.SectionID }) {
		return 0, classroom.Errorf(classroom.Invalid, "This course has no such section.")
	}
	for _, group := range o.Groups {
		whole := plan.AssignmentID != 0
		for _, e := range group.Exercises {
			if (!whole || group.AssignmentID == plan.AssignmentID) && (e.Slug == plan.Slug || whole && plan.Slug == "") {
				return e.ID, nil
			}
		}
	}
	return 0, classroom.Errorf(classroom.Invalid, "Choose an exercise or a published assignment of this course. An exam cannot be a live class.")
}

// Begin starts a class, and returns its ID. A course's staff may. A section has one class at a time.
func (h *Hub) Begin(ctx context.Context, who account.Person, courseID int64, plan Plan) (id int64, err error) {
	in, err := h.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return 0, err
	}
	offer, err := h.Offer(ctx, who, in.ID)
	if err != nil {
		return 0, err
	}
	row := query.CreateClassParams{CourseID: in.ID, SectionID: optional(plan.SectionID), AssignmentID: optional(plan.AssignmentID), Now: h.db.Now().UnixMilli()}
	if row.ExerciseID, err = offer.first(plan); err != nil {
		return 0, err
	}
	err = h.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		running, err := q.ListRunning(ctx)
		if err != nil {
			return err
		}
		for _, other := range running {
			if other.CourseID == in.ID && (plan.SectionID == 0 || !other.SectionID.Valid || other.SectionID == row.SectionID) {
				return classroom.Errorf(classroom.Conflict, "A class is already live for %s. End it first.", cmp.Or(other.Section.String, "the whole course"))
			}
		}
		if id, err = q.CreateClass(ctx, row); err != nil {
			return err
		}
		return checkOpen(ctx, q, id, row.Now)
	})
	if err != nil {
		return 0, err
	}
	return id, h.reload(ctx, id)
}

// checkOpen refuses a class whose current exercise none of its students can reach.
func checkOpen(ctx context.Context, q *query.Queries, classID, now int64) error {
	students, err := q.ListStudents(ctx, query.ListStudentsParams{ID: classID, Now: now})
	if len(students) > 0 && !slices.ContainsFunc(students, func(s query.ListStudentsRow) bool { return s.Reaches == 1 }) {
		return classroom.Errorf(classroom.Conflict, "That assignment has not opened for these students yet. Change its opening time first.")
	}
	return err
}

// End ends a class. Its course's staff may, and doing it again does nothing.
func (h *Hub) End(ctx context.Context, who account.Person, id int64) (course.Course, error) {
	in, err := h.asStaff(ctx, who, id)
	if err == nil {
		err = h.end(ctx, id)
	}
	if err != nil {
		return in, err
	}
	return in, h.reload(ctx, id)
}

func (h *Hub) end(ctx context.Context, id int64) error {
	return h.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).EndClass(ctx, query.EndClassParams{ID: id, Now: optional(h.db.Now().UnixMilli())})
	})
}

// asStaff returns the course of a class, live or ended, to its staff.
func (h *Hub) asStaff(ctx context.Context, who account.Person, classID int64) (course.Course, error) {
	courseID, err := query.New(h.db).FindClassCourse(ctx, classID)
	if errors.Is(err, sql.ErrNoRows) {
		return course.Course{}, errNoClass
	}
	if err != nil {
		return course.Course{}, err
	}
	return h.courses.AsStaff(ctx, who, courseID)
}

// Class returns a class to its course's staff. Of one that has ended, only CourseID is set.
func (h *Hub) Class(ctx context.Context, who account.Person, id int64) (Class, error) {
	in, err := h.asStaff(ctx, who, id)
	if err != nil {
		return Class{}, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.rooms[id]; r != nil {
		return r.Class, nil
	}
	return Class{CourseID: in.ID}, nil
}

// Running lists the live classes of a course as who sees it, newest first: all
// of them for staff, and for a student those that they are in.
func (h *Hub) Running(who account.Person, in course.Course) (classes []Class) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range h.rooms {
		if r.CourseID == in.ID && (in.Role.Staff() || r.students[who.ID] != nil) {
			classes = append(classes, r.Class)
		}
	}
	slices.SortFunc(classes, func(a, b Class) int { return cmp.Compare(b.ID, a.ID) })
	return classes
}

func optional(id int64) sql.NullInt64 { return sql.NullInt64{Int64: id, Valid: id != 0} }

// Admit is Running for a student who may have joined the course a moment ago.
func (h *Hub) Admit(ctx context.Context, who account.Person, in course.Course) []Class {
	if classes := h.Running(who, in); len(classes) > 0 || len(h.Running(who, course.Course{ID: in.ID, Role: course.Instructor})) == 0 {
		return classes
	}
	h.awaitReload(ctx)
	return h.Running(who, in)
}
