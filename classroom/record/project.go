package record

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/draft"
	"sparkler/classroom/record/internal/query"
)

// Playground projects belong to an account and to no course. So a course moves,
// exports and erases them when it does so with the account: if it is the student's only one.

func moveProjects(ctx context.Context, q *query.Queries, fromID, intoID int64) error {
	both := query.MoveProjectsParams{IntoID: intoID, FromID: fromID}
	// Any failure undoes the whole write, so the steps need not stop at the first.
	return errors.Join(
		q.CreditProjectEdits(ctx, query.CreditProjectEditsParams(both)),
		q.MoveProjectDrafts(ctx, query.MoveProjectDraftsParams(both)),
		q.MoveProjects(ctx, both),
	)
}

func (a *Archive) addProjects(ctx context.Context) error {
	if a.Student.Elsewhere {
		return nil
	}
	projects, err := a.q.ListProjects(ctx, a.Student.ID)
	if err != nil {
		return err
	}
	for _, p := range projects {
		if err := a.addProject(ctx, p); err != nil {
			return fmt.Errorf("export project %d: %w", p.ID, err)
		}
	}
	return nil
}

func (a *Archive) addProject(ctx context.Context, p query.ListProjectsRow) error {
	history, err := draft.OpenProjectHistory(ctx, a.db, a.Student.ID, p.ID)
	if err != nil {
		return err
	}
	folder := fmt.Sprintf("projects/%d/", p.ID)
	if err := a.addDraft(ctx, folder, history); err != nil {
		return err
	}
	return a.addJSON(folder+"project.json", struct {
		Name      string    `json:"name"`
		Language  string    `json:"language"`
		CreatedAt time.Time `json:"created_at"`
		Shared    bool      `json:"shared"`
	}{p.Name, p.Language, moment(p.CreatedAt), p.Shared})
}
