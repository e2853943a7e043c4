package draft

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/exercises"
)

const slug = "typing"

// school is a store with one exercise, and a student to type in it.
type school struct {
	*Store
	t       *testing.T
	dir     string
	code    string
	student account.Person
}

func newSchool(t *testing.T, starter ...exercises.File) *school {
	t.Helper()
	s := &school{t: t, dir: t.TempDir()}
	s.start()
	t.Cleanup(func() { _ = s.db.Close() })
	s.publish(0, starter...)
	s.student = s.join("Student")
	return s
}

func (s *school) start() {
	d, err := db.Open(s.t.Context(), s.dir)
	s.must(err)
	s.Store = New(d, course.New(d))
}

func (s *school) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *school) publish(sourceLimit int, starter ...exercises.File) {
	s.t.Helper()
	installed, err := s.courses.Install(s.t.Context(), []*exercises.Exercise{{
		ID: slug, Title: "Typing", Language: "python", Description: "Type.", Main: "main.py", PassingScore: 100,
		Starter: starter, SourceLimit: sourceLimit, Tests: []exercises.Test{{Name: "One", ExpectedOutput: "1", Points: 1}},
	}})
	s.must(err)
	s.code = installed.Code
}

func (s *school) join(name string) account.Person {
	s.t.Helper()
	session, err := account.New(s.db).Join(s.t.Context(), account.Credentials{Code: s.code, Name: name, Password: "a long password"})
	s.must(err)
	return session.Person
}

func (s *school) open() Snapshot {
	s.t.Helper()
	snapshot, err := s.Open(s.t.Context(), s.student, 0, slug)
	s.must(err)
	return snapshot
}

// saveOn sends edits on top of a snapshot, numbering those that name no client.
func (s *school) saveOn(base Snapshot, edits ...Edit) (Answer, error) {
	batch := Batch{Draft: base.Draft, Version: base.Version}
	for i, edit := range edits {
		if edit.Client == "" {
			edit.Client, edit.Seq = "tab", base.Version+int64(i)
		}
		batch.Edits = append(batch.Edits, edit)
	}
	return s.Save(s.t.Context(), s.student, 0, slug, batch)
}

func (s *school) save(edits ...Edit) Answer {
	s.t.Helper()
	answer, err := s.saveOn(s.open(), edits...)
	if err != nil || !answer.Accepted {
		s.t.Fatalf("the edits were not accepted: %v", err)
	}
	return answer
}

func (s *school) wantFiles(want map[string]string) {
	s.t.Helper()
	if got := contents(s.open().Files); !maps.Equal(got, want) {
		s.t.Errorf("the draft is %.80q, want %.80q", got, want)
	}
}

func contents(files []File) map[string]string {
	byName := map[string]string{}
	for _, f := range files {
		byName[f.Name] = f.Content.String()
	}
	return byName
}

func mainFile(content string) exercises.File {
	return exercises.File{Name: "main.py", Content: content}
}

func change(format string, args ...any) Edit {
	return Edit{Kind: Change, File: "main.py", Changes: json.RawMessage(fmt.Sprintf(format, args...))}
}

func add(name, content string) Edit { return Edit{Kind: Add, File: name, Content: textOf(content)} }

func remove(name string) Edit { return Edit{Kind: Remove, File: name} }
