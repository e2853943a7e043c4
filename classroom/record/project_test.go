package record_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/playground"
	"sparkler/grader"
)

func (s *school) playground() *playground.Store {
	return playground.New(s.db, s.drafts, func() []grader.Language { return []grader.Language{{ID: "python", Available: true}} })
}

// play gives somebody a shared project with a marker for its name and its text.
func (s *school) play(who account.Person, marker string) playground.Project {
	s.t.Helper()
	ctx, projects := s.t.Context(), s.playground()
	id := must(projects.Create(ctx, who, marker, "python"))
	now := must(s.drafts.OpenAt(ctx, who, projects.Draft(id)))
	changes := json.RawMessage(fmt.Sprintf("[[%d,%q]]", len(now.Files[0].Content), marker))
	edit := draft.Edit{Kind: draft.Change, File: "main.py", Changes: changes, Client: "tab", Seq: 1}
	must(s.drafts.SaveAt(ctx, who, projects.Draft(id), draft.Batch{Draft: now.Draft, Version: now.Version, Edits: []draft.Edit{edit}}))
	if err := projects.Share(ctx, who, id); err != nil {
		s.t.Fatal(err)
	}
	return must(projects.Project(ctx, who, id))
}

func TestProjectsGoWithTheAccount(t *testing.T) {
	t.Parallel()
	s, ctx := newSchool(t), t.Context()
	twin, ada := s.student("Twin", 70), s.student("Ada", 40)
	both := s.study(s.student("Both", 20), s.there, "Elsewhere", 30)
	moved, kept := s.play(twin, "Moved5521"), s.play(both, "Kept5521")

	s.wantNowhere(s.export(both), "Kept5521")
	must(s.Merge(ctx, s.admin, s.here, twin.ID, ada.ID))
	must(s.Merge(ctx, s.admin, s.here, both.ID, ada.ID))
	if got := must(s.playground().Project(ctx, both, kept.ID)); got != kept {
		t.Errorf("somebody with another course: got %+v, want %+v", got, kept)
	}
	files, folder := s.export(ada), fmt.Sprintf("projects/%d/", moved.ID)
	s.wantIn(files, map[string][]string{
		folder + "project.json":  {"Moved5521", `"shared": true`},
		folder + "files/main.py": {"Moved5521"},
		folder + "history.jsonl": {"Hello", "Moved5521"},
	})
	s.wantNowhere(files, moved.Link, "Kept5521", `"by":"a former`)

	backup, restored := t.TempDir()+"/backup.zip", &school{t: t, dir: t.TempDir()}
	must(db.Backup(ctx, s.dir, backup, s.db.Now()))
	must(db.Restore(ctx, backup, restored.dir))
	restored.db = must(db.Open(ctx, restored.dir))
	defer restored.db.Close()
	restored.drafts = draft.New(restored.db, nil)
	if got := must(restored.playground().Shared(ctx, playground.Reader{}, moved.Link)); got.Files[0].Content != "Moved5521" {
		t.Errorf("the link after a merge and a restore: got %+v, want the project's text", got)
	}

	must(s.Erase(ctx, s.admin, s.here, ada.ID))
	if n := s.onDisk("Moved5521"); n > 0 {
		t.Errorf("the erased project is on disk %d times, want 0", n)
	}
}
