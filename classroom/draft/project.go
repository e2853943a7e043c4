package draft

import (
	"context"
	"crypto/rand"
	"database/sql"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft/internal/query"
	"sparkler/exercises"
)

// ErrNoProject answers for a project that is deleted, or somebody else's.
var ErrNoProject = classroom.Errorf(classroom.NotFound, "You have no such project.")

// Project names the draft of a playground project, which only its owner reaches.
type Project struct {
	ID int64
	// Admit returns an error unless who may use the project now. An open page is checked again and again.
	Admit func(ctx context.Context, who account.Person) error
}

// reachProject gives a project the rules of an exercise with no starter and the server's limits.
func (s *Store) reachProject(ctx context.Context, who account.Person, p *Project) (key, course.Exercise, error) {
	rules := course.Exercise{Content: &exercises.Exercise{SourceLimit: s.courses.SourceLimit}}
	return key{personID: who.ID, projectID: p.ID}, rules, p.Admit(ctx, who)
}

// BeginProject makes a draft with files, in one write with the project that create adds.
// The files count against who's allowance as a paste does.
func (s *Store) BeginProject(ctx context.Context, who account.Person, files []exercises.File, create func(*db.Tx) (projectID int64, err error)) error {
	now := s.db.Now()
	first, edits := make(fileSet, len(files)), make([]Edit, len(files))
	for i, f := range files {
		first[i] = File{f.Name, textOf(f.Content)}
		edits[i] = Edit{Kind: Add, File: f.Name, Content: first[i].Content, At: now.UnixMilli()}
	}
	if err := spend(s.growth, who, first.units()/growthUnit); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		projectID, err := create(tx)
		if err != nil {
			return err
		}
		q, row := query.New(tx), query.FindDraftRow{Token: rand.Text()}
		row.ID, err = q.CreateProjectDraft(ctx, query.CreateProjectDraftParams{Token: row.Token, Owner: who.ID, ProjectID: projectID, Now: now.UnixMilli()})
		if err != nil {
			return err
		}
		x, err := head{FindDraftRow: row}.extend(edits, first, sql.NullInt64{}, now)
		if err != nil {
			return err
		}
		return x.write(ctx, q)
	})
}

// ProjectFiles returns a project's files as they are now, within the allowance of a
// reader who may be a stranger. It checks nobody's right to see them.
func (s *Store) ProjectFiles(ctx context.Context, reader string, ownerID, projectID int64) ([]exercises.File, error) {
	if err := s.reads.Check(reader); err != nil {
		return nil, err
	}
	now, err := s.peek(ctx, key{personID: ownerID, projectID: projectID})
	if err == nil && now.Draft == "" {
		err = ErrNoProject
	}
	s.reads.Charge(reader, now.Files, nil)
	return fileSet(now.Files).program(), err
}

// OpenProjectHistory is OpenHistory for a project.
func OpenProjectHistory(ctx context.Context, d *db.DB, personID, projectID int64) (History, error) {
	return openHistory(ctx, d, key{personID: personID, projectID: projectID})
}
