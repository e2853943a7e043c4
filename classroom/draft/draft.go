// Package draft keeps what people type: one draft for each person and exercise,
// as an append-only log of edits with checkpoints. The server is the authority
// on the order of edits, and takes new ones only on top of its latest version;
// merging is left to the editor. See docs/drafts.md.
package draft

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft/internal/query"
	"sparkler/classroom/throttle"
)

// A person's logs may grow by 16 MB at once, and then by 8 KB a second.
const (
	growthUnit  = 8 << 10
	growthBurst = 2048
)

// Store keeps the drafts of one database. Its methods reach the caller's own
// drafts and nobody else's.
type Store struct {
	db      *db.DB
	courses *course.Catalog
	growth  *throttle.Throttle
}

// New returns the store of d.
func New(d *db.DB, courses *course.Catalog) *Store {
	return &Store{db: d, courses: courses, growth: throttle.New(d.Clock(), "large edits", growthBurst, time.Second)}
}

// Snapshot is a draft at one version.
type Snapshot struct {
	// Draft is a random name for the draft, which a Batch must repeat.
	Draft string `json:"draft"`
	// Version is the number of edits so far.
	Version int64  `json:"version"`
	Files   []File `json:"files"`
}

// Open returns a person's draft of an exercise, which the first call begins
// from the starter. The course is chosen as by course.Catalog.Exercise.
func (s *Store) Open(ctx context.Context, who account.Person, courseID int64, slug string) (Snapshot, error) {
	exercise, err := s.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return Snapshot{}, err
	}
	row, err := s.find(ctx, who, exercise)
	if errors.Is(err, sql.ErrNoRows) {
		if err = s.begin(ctx, who, exercise); err == nil {
			row, err = s.find(ctx, who, exercise)
		}
	}
	if err != nil {
		return Snapshot{}, err
	}
	h, err := replay(ctx, query.New(s.db), row)
	return Snapshot{Draft: h.Token, Version: h.Version, Files: h.files}, err
}

// find returns a draft's row, once it has the exercise's new starter files.
func (s *Store) find(ctx context.Context, who account.Person, exercise course.Exercise) (query.FindDraftRow, error) {
	for {
		row, err := query.New(s.db).FindDraft(ctx, query.FindDraftParams{Owner: who.ID, ExerciseID: exercise.ID})
		if err != nil || row.StarterID >= exercise.VersionID {
			return row, err
		}
		if err := s.followStarter(ctx, row, exercise); err != nil && !errors.Is(err, errOvertaken) {
			return row, err
		}
	}
}

func (s *Store) begin(ctx context.Context, who account.Person, exercise course.Exercise) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		id, err := q.CreateDraft(ctx, query.CreateDraftParams{
			Token: rand.Text(), Owner: who.ID, ExerciseID: exercise.ID, StarterID: exercise.VersionID, Now: s.db.Now().UnixMilli(),
		})
		if errors.Is(err, sql.ErrNoRows) {
			return nil // Another tab began it.
		} else if err != nil {
			return err
		}
		x, err := s.addStarter(head{FindDraftRow: query.FindDraftRow{ID: id}}, exercise, nil)
		if err != nil {
			return err
		}
		return x.write(ctx, q)
	})
}

func (s *Store) followStarter(ctx context.Context, row query.FindDraftRow, exercise course.Exercise) error {
	q := query.New(s.db)
	h, err := replay(ctx, q, row)
	if err != nil {
		return err
	}
	had, err := q.ListAddedFiles(ctx, row.ID)
	if err != nil {
		return err
	}
	x, err := s.addStarter(h, exercise, had)
	if err != nil {
		return err
	}
	return s.commit(ctx, x)
}

// addStarter adds the starter files whose names the draft never had, so that
// nothing is overwritten and a file that its owner removed stays away.
func (s *Store) addStarter(h head, exercise course.Exercise, had []string) (extension, error) {
	files, now := h.files, s.db.Now()
	var edits []Edit
	for _, f := range exercise.Content.Starter {
		edit := Edit{Kind: Add, File: f.Name, Content: textOf(f.Content), At: now.UnixMilli()}
		// A name can also clash with another in case, or with a folder.
		if more, _, err := files.apply(edit); err == nil && !slices.Contains(had, f.Name) && more.checkNames() == nil {
			files, edits = more, append(edits, edit)
		}
	}
	h.StarterID = exercise.VersionID
	return h.extend(edits, files, sql.NullInt64{}, now)
}

func (s *Store) commit(ctx context.Context, x extension) error {
	return s.db.Write(ctx, func(tx *db.Tx) error { return x.write(ctx, query.New(tx)) })
}
