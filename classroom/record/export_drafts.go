package record

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"sparkler/classroom/activity"
	"sparkler/classroom/draft"
	"sparkler/classroom/record/internal/query"
)

func (a *Archive) addDrafts(ctx context.Context) error {
	drafts, err := a.q.ListDrafts(ctx, query.ListDraftsParams(a.Student.place()))
	if err != nil {
		return err
	}
	for _, d := range drafts {
		history, err := draft.OpenHistory(ctx, a.db, a.Student.ID, d.ID)
		if err == nil {
			err = a.addDraft(ctx, "drafts/"+d.Slug+"/", history)
		}
		if err != nil {
			return fmt.Errorf("export the draft of %s: %w", d.Slug, err)
		}
	}
	return nil
}

func (a *Archive) addDraft(ctx context.Context, folder string, history draft.History) error {
	if err := a.addDraftFiles(ctx, folder+"files/", history, history.Latest); err != nil {
		return err
	}
	if err := a.addDraftFiles(ctx, folder+"oldest/", history, history.Oldest); err != nil {
		return err
	}
	coauthors, err := history.Coauthors(ctx)
	if err != nil {
		return err
	}
	w, err := a.create(folder + "history.jsonl")
	if err != nil {
		return err
	}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for since := history.Oldest; since < history.Latest; {
		steps, err := history.Steps(ctx, since)
		if err != nil {
			return err
		}
		for _, step := range steps {
			line := struct {
				draft.Edit
				By string `json:"by,omitempty"`
			}{Edit: step.Edit}
			if step.AuthorID != 0 && step.AuthorID != a.Student.ID {
				line.By = cmp.Or(coauthors[step.AuthorID], "a former member of staff")
			}
			if err := out.Encode(line); err != nil {
				return err
			}
		}
		since += int64(len(steps))
	}
	return nil
}

func (a *Archive) addDraftFiles(ctx context.Context, folder string, history draft.History, version int64) error {
	files, err := history.Files(ctx, version)
	for i := 0; i < len(files) && err == nil; i++ {
		err = a.addText(folder+files[i].Name, files[i].Content.String())
	}
	return err
}

func (a *Archive) addActivity(ctx context.Context) error {
	active, err := a.q.ListActiveExercises(ctx, query.ListActiveExercisesParams(a.Student.place()))
	if err != nil {
		return err
	}
	for _, exercise := range active {
		events, err := activity.Of(ctx, a.db, a.Student.ID, exercise.ID)
		if err != nil {
			return err
		}
		if err := a.addJSON("runs/"+exercise.Slug+".json", events); err != nil {
			return err
		}
	}
	return nil
}
