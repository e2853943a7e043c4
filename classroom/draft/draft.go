// Package draft keeps what people type: one draft for each person and exercise, and for
// each project, as an append-only log of edits with checkpoints. The server is the authority
// on the order of edits, and takes new ones only on top of its latest version;
// merging is left to the editor. See docs/drafts.md.
package draft

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft/internal/query"
	"sparkler/classroom/throttle"
	"sparkler/exercises"
)

// Store keeps the drafts of one database. A server has one, since it is also
// where the editors of a draft meet.
type Store struct {
	db      *db.DB
	courses *course.Catalog
	growth  *throttle.Throttle
	pace    *throttle.Throttle
	reads   Reads

	mu    sync.Mutex
	desks map[key]*desk
	// largeUnits is the size of the large drafts that desks hold.
	largeUnits atomic.Int64

	hearing    sync.RWMutex
	onUpdate   []func(Update)
	onWatchers []func(personID, exerciseID int64, staff []account.Person)
}

// New returns the store of d.
func New(d *db.DB, courses *course.Catalog) *Store {
	return &Store{
		db: d, courses: courses, desks: map[key]*desk{},
		growth: throttle.New(d.Clock(), "large edits", growthBurst, growthEvery),
		pace:   throttle.New(d.Clock(), "edits", editBurst, editEvery),
		reads:  NewReads(d.Clock()),
	}
}

// Snapshot is a draft at one version.
type Snapshot struct {
	// Draft is a random name for the draft, which a Batch must repeat.
	Draft string `json:"draft"`
	// Version is the number of edits so far.
	Version int64 `json:"version"`
	// Files are shared: do not change them.
	Files []File `json:"files"`
}

func (h head) snapshot() Snapshot {
	return Snapshot{Draft: h.Token, Version: h.Version, Files: h.files}
}

// Address names a draft.
type Address struct {
	// CourseID and Slug are as for course.Catalog.Exercise.
	CourseID int64
	Slug     string
	// StudentID is whose draft it is, or 0 for the caller's own. Only the
	// course's staff reach another's, and only a student's.
	StudentID int64
	// Project, if it is set, stands in place of the other three.
	Project *Project
}

// reach returns the draft at an address, if who may read and edit it.
func (s *Store) reach(ctx context.Context, who account.Person, at Address) (key, course.Exercise, error) {
	if at.Project != nil {
		return s.reachProject(ctx, who, at.Project)
	}
	exercise, err := s.courses.Exercise(ctx, who, at.CourseID, at.Slug)
	if err != nil || at.StudentID == 0 || at.StudentID == who.ID {
		own := key{personID: who.ID, exerciseID: exercise.ID}
		if err == nil && who.InExam() {
			err = s.restart(ctx, own, exercise, who.Sitting.Started)
		}
		return own, exercise, err
	}
	if !exercise.Role.Staff() {
		return key{}, course.Exercise{}, classroom.Errorf(classroom.Forbidden, "Only the course's staff can open somebody else's draft.")
	}
	enrolled, err := query.New(s.db).IsStudent(ctx, query.IsStudentParams{CourseID: exercise.CourseID, PersonID: at.StudentID})
	if err == nil && !enrolled {
		err = classroom.Errorf(classroom.NotFound, "There is no such student in this course.")
	}
	return key{personID: at.StudentID, exerciseID: exercise.ID}, exercise, err
}

// Check returns an error unless who may read and edit the draft at an address.
func (s *Store) Check(ctx context.Context, who account.Person, at Address) error {
	_, _, err := s.reach(ctx, who, at)
	return err
}

// Open is OpenAt for a person's own draft.
func (s *Store) Open(ctx context.Context, who account.Person, courseID int64, slug string) (Snapshot, error) {
	return s.OpenAt(ctx, who, Address{CourseID: courseID, Slug: slug})
}

// OpenAt returns a draft, which the first call begins from the starter.
func (s *Store) OpenAt(ctx context.Context, who account.Person, at Address) (Snapshot, error) {
	k, exercise, err := s.reach(ctx, who, at)
	if err == nil {
		err = s.reads.Check(who.Owner())
	}
	if err != nil {
		return Snapshot{}, err
	}
	d := s.take(k)
	defer d.leave()
	d.writing.Lock()
	defer d.writing.Unlock()
	row, err := d.find(ctx, exercise)
	if errors.Is(err, sql.ErrNoRows) && k.projectID != 0 {
		err = ErrNoProject // It has just been deleted.
	} else if errors.Is(err, sql.ErrNoRows) {
		if err = d.begin(ctx, exercise); err == nil {
			row, err = d.find(ctx, exercise)
		}
	}
	if err != nil {
		return Snapshot{}, err
	}
	h, err := d.load(ctx, row)
	s.reads.Charge(who.Owner(), h.files, nil)
	return h.snapshot(), err
}

// find returns the draft's row, once it has the exercise's new starter files.
// The caller holds d.writing, as for begin and followStarter.
func (d *desk) find(ctx context.Context, exercise course.Exercise) (query.FindDraftRow, error) {
	for {
		row, err := d.row(ctx)
		if err != nil || row.StarterID >= exercise.VersionID {
			return row, err
		}
		if err := d.followStarter(ctx, row, exercise); err != nil && !errors.Is(err, errOvertaken) {
			return row, err
		}
	}
}

func (d *desk) begin(ctx context.Context, exercise course.Exercise) error {
	var x extension
	row := query.FindDraftRow{Token: rand.Text()}
	err := d.store.db.Write(ctx, func(tx *db.Tx) (err error) {
		q := query.New(tx)
		row.ID, err = q.CreateDraft(ctx, query.CreateDraftParams{
			Token: row.Token, Owner: d.personID, ExerciseID: exercise.ID, StarterID: exercise.VersionID, Now: d.store.db.Now().UnixMilli(),
		})
		if err == nil {
			x, err = d.store.addStarter(head{FindDraftRow: row}, exercise, nil, nil)
		}
		if err != nil {
			return err
		}
		return x.write(ctx, q)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil // A merge brought one.
	} else if err == nil {
		d.publish(x.after, nil, 0)
	}
	return err
}

func (d *desk) followStarter(ctx context.Context, row query.FindDraftRow, exercise course.Exercise) error {
	h, err := d.load(ctx, row)
	if err != nil {
		return err
	}
	had, err := namesEverHad(ctx, query.New(d.store.db), row.ID)
	if err != nil {
		return err
	}
	var earlier []exercises.File
	if len(exercise.Content.ReadOnly) > 0 {
		version, err := d.store.courses.Version(ctx, row.StarterID)
		if err != nil {
			return err
		}
		earlier = version.Starter
	}
	x, err := d.store.addStarter(h, exercise, had, earlier)
	if err == nil {
		err = d.store.commit(ctx, x)
	}
	if err == nil {
		d.publish(x.after, nil, 0)
	}
	return err
}

// addStarter adds the starter files whose names the draft never had, so that
// nothing is overwritten and a file that its owner removed stays away.
// Read-only files alone are renewed, and earlier is the starter that they replace.
func (s *Store) addStarter(h head, exercise course.Exercise, had []string, earlier []exercises.File) (extension, error) {
	files, now := h.files, s.db.Now()
	var edits []Edit
	for _, f := range exercise.Content.Starter {
		edit := Edit{Kind: Add, File: f.Name, Content: textOf(f.Content), At: now.UnixMilli()}
		// A name can also clash with another in case, or with a folder.
		if more, _, err := files.apply(edit); err == nil && !slices.Contains(had, f.Name) && more.checkNames() == nil {
			files, edits = more, append(edits, edit)
		}
	}
	files, renewed := files.followReadOnly(exercise.Content, earlier, now.UnixMilli())
	h.StarterID = exercise.VersionID
	return h.extend(append(edits, renewed...), files, sql.NullInt64{}, now)
}

func (s *Store) commit(ctx context.Context, x extension) error {
	return s.db.Write(ctx, func(tx *db.Tx) error { return x.write(ctx, query.New(tx)) })
}
