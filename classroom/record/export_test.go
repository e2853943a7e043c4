package record_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/draft"
)

func (s *school) export(who account.Person) map[string]string {
	s.t.Helper()
	var out bytes.Buffer
	if err := must(s.Export(s.t.Context(), s.admin, s.here, who.ID)).Write(s.t.Context(), &out); err != nil {
		s.t.Fatal(err)
	}
	files := map[string]string{}
	for _, f := range must(zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))).File {
		files[f.Name] = string(must(io.ReadAll(must(f.Open()))))
	}
	return files
}

func (s *school) wantIn(files map[string]string, wants map[string][]string) {
	s.t.Helper()
	for name, texts := range wants {
		for _, text := range texts {
			if !strings.Contains(files[name], text) {
				s.t.Errorf("%s lacks %s: %.600s", name, text, files[name])
			}
		}
	}
}

func (s *school) wantNowhere(files map[string]string, texts ...string) {
	s.t.Helper()
	for name, content := range files {
		for _, text := range texts {
			if strings.Contains(content, text) {
				s.t.Errorf("%s gives away %s", name, text)
			}
		}
	}
}

func TestExportHasTheStudentsDataAndNoSecrets(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	ada := s.study(s.student("Ada", 40), s.there, "Elsewhere", 30)
	s.student("Classmate", 50)
	files := s.export(ada)
	s.wantIn(files, map[string][]string{
		"README.txt":                            {"profile.json"},
		"profile.json":                          {"Ada@example.org", "Monday", `"kind": "class"`},
		"grades.json":                           {`"score": 41`, "override for Ada"},
		"extensions.json":                       {"Week 1", "extension for Ada", "1970-01-01T00:00:40Z"},
		"exams.json":                            {`"extra_time_percent": 40`, "Final", "desk of Ada", "late edits of Ada"},
		"log.json":                              {"entry for Ada", `"action": "export"`},
		"submissions/echo/12/files/src/main.py": {"# Ada"},
		"submissions/echo/12/submission.json":   {`"score": 40`, "output of Ada", "Unseen", "earlier_results", "comment for Ada"},
		"runs/echo.json":                        {"run of Ada", "Ada ran"},
		"messages.json":                         {"message for Ada"},
		"tutor.json":                            {"puzzle of Ada", "nudge for Ada", "work of Ada"},
		"comments.json":                         {"remark for Ada", "main.py"},
		"questions.json":                        {"question of Ada"},
		"drafts/echo/files/main.py":             {"#Ada"},
		"drafts/echo/history.jsonl":             {`"kind":"add"`, `[1,[0,"Ada"]]`},
	})
	s.wantNowhere(files, "secret", "Classmate", "Elsewhere")
}

func TestExportGradesByTheStudentsTermsAndWithholdsWhatTheyDo(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	ada := s.student("Ada", 40)
	s.insert("DELETE FROM score_override; UPDATE submission SET submitted_at = 50000")
	s.wantIn(s.export(ada), map[string][]string{"grades.json": {`"score": 36`, `"late_days": 1`}})

	s.insert("UPDATE audit_entry SET action = 'regrade', detail = 'They now earn 40%.'")
	s.wantIn(s.export(ada), map[string][]string{"log.json": {"earn 40"}})

	s.insert("UPDATE assignment SET show_hidden = 'never'")
	files := s.export(ada)
	s.wantIn(files, map[string][]string{
		"grades.json":                         {`"score": null`, `"withheld": true`},
		"submissions/echo/12/submission.json": {`"withheld": true`, "output of Ada"},
	})
	s.wantNowhere(files, "secret", "Unseen", `"score": 40`, "earn 40")
}

func TestExportHasMarksAndTheirCommentsOnlyOnceReleased(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	ada := s.student("Ada", 40)
	s.insert(`DELETE FROM score_override; UPDATE rubric SET share = 50; UPDATE line_comment SET for_marking = 1;
		UPDATE audit_entry SET action = 'mark', detail = 'Marked 7 of 10.' WHERE subject_id IS NOT NULL`)
	marked := []string{"Clear names", "note for Ada", "comment for Ada", "answer to Ada", `"points": 7`}
	s.wantIn(s.export(ada), map[string][]string{"submissions/echo/12/submission.json": marked, "grades.json": {`"score": 55`}, "log.json": {"7 of 10"}})

	s.insert("UPDATE rubric SET released = 0")
	files := s.export(ada)
	s.wantIn(files, map[string][]string{"submissions/echo/12/submission.json": {`"mark_withheld": true`, "plea of Ada"}, "grades.json": {`"withheld": true`}})
	s.wantNowhere(files, append(marked, `"score": 55`, "7 of 10")...)
}

func TestExportStartsFromTheOldestKeptFilesAndNamesStaffWhoTyped(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	ada := s.student("Ada", 40)
	must(draft.Prune(t.Context(), s.db, s.db.Now().Add(time.Second)))
	s.typeIn(ada, s.here, "!")
	s.insert("UPDATE draft_edit SET author_id = ?", s.admin.ID)
	files := s.export(ada)
	s.wantIn(files, map[string][]string{
		"drafts/echo/oldest/main.py": {"#Ada"},
		"drafts/echo/files/main.py":  {"#Ada!"},
		"drafts/echo/history.jsonl":  {`[4,[0,"!"]]`, `"by":"Admin"`},
	})
	s.wantNowhere(files, `"kind":"add"`, `[0,"Ada"]`)
}
