package record_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/record"
	"sparkler/exercises"
)

const slug = "echo"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// school has two courses, each with one exercise in an assignment.
type school struct {
	*record.Store
	t           *testing.T
	dir         string
	db          *db.DB
	drafts      *draft.Store
	admin       account.Person
	here, there int64
	exercise    map[int64]int64
}

func newSchool(t *testing.T) *school {
	t.Helper()
	s := &school{t: t, dir: t.TempDir(), exercise: map[int64]int64{}}
	ctx := t.Context()
	s.db = must(db.Open(ctx, s.dir))
	t.Cleanup(func() { _ = s.db.Close() })
	courses := course.New(s.db)
	s.Store, s.drafts = record.New(s.db, courses), draft.New(s.db, courses)
	s.admin = account.Person{ID: s.insert("INSERT INTO person (name, admin, created_at) VALUES ('Admin', 1, 0)"), Admin: true}
	for _, id := range []*int64{&s.here, &s.there} {
		*id = s.insert("INSERT INTO course (title, code, created_at) VALUES ('Course', hex(randomblob(4)), 0)")
		s.exercise[*id] = s.insert("INSERT INTO exercise (course_id, slug, source, position, listed, published) VALUES (?, ?, 'test', 1, 1, 1)", *id, slug)
		s.write(func(tx *db.Tx) error {
			_, _, err := course.AddVersion(ctx, tx, s.exercise[*id], &exercises.Exercise{
				ID: slug, Title: "Echo", Language: "python", Description: "Echo.", Main: "main.py", PassingScore: 100,
				Starter: []exercises.File{{Name: "main.py", Content: "#"}}, Tests: []exercises.Test{{Name: "One", ExpectedOutput: "1", Points: 1}},
			}, s.db.Now())
			return err
		})
		s.script("course.sql", *id)
	}
	return s
}

func (s *school) write(change func(*db.Tx) error) {
	s.t.Helper()
	if err := s.db.Write(s.t.Context(), change); err != nil {
		s.t.Fatal(err)
	}
}

func (s *school) insert(statement string, args ...any) (id int64) {
	s.t.Helper()
	s.write(func(tx *db.Tx) error {
		done, err := tx.ExecContext(s.t.Context(), statement, args...)
		if err == nil {
			id, err = done.LastInsertId()
		}
		return err
	})
	return id
}

func (s *school) script(name string, in int64, more ...string) {
	s.t.Helper()
	text := string(must(os.ReadFile("testdata/" + name)))
	s.insert(strings.NewReplacer(append(more, "$C", fmt.Sprint(in), "$E", fmt.Sprint(s.exercise[in]))...).Replace(text))
}

// column returns the first value of each row.
func (s *school) column(query string, args ...any) (values []string) {
	s.t.Helper()
	rows := must(s.db.QueryContext(s.t.Context(), query, args...))
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			s.t.Fatal(err)
		}
		values = append(values, value)
	}
	if err := rows.Err(); err != nil {
		s.t.Fatal(err)
	}
	return values
}

func (s *school) want(want, query string, args ...any) {
	s.t.Helper()
	if got := strings.Join(s.column(query, args...), " | "); got != want {
		s.t.Errorf("%s: got %q, want %q", query, got, want)
	}
}

func (s *school) person(name string) account.Person {
	return account.Person{ID: s.insert("INSERT INTO person (name, created_at) VALUES (?, 0)", name), Name: name}
}

func (s *school) enrol(who account.Person, in int64, role course.Role) account.Person {
	s.insert("INSERT INTO member (course_id, person_id, role, joined_at) VALUES (?, ?, ?, 0)", in, who.ID, role)
	s.insert("INSERT INTO identity (person_id, kind, realm, subject, secret, created_at) VALUES (?, 'class', ?, ?, 'secret-hash', 0)", who.ID, fmt.Sprint(in), who.Name)
	return who
}

// study enrols somebody, with a row in every table that can refer to them.
func (s *school) study(who account.Person, in int64, marker string, score int) account.Person {
	s.t.Helper()
	s.enrol(who, in, course.Student)
	s.typeIn(who, in, marker)
	s.script("student.sql", in, "$P", fmt.Sprint(who.ID), "$M", marker, "$S", fmt.Sprint(score))
	return who
}

func (s *school) student(name string, score int) account.Person {
	return s.study(s.person(name), s.here, name, score)
}

// typeIn adds text to the end of the first file of a draft, a minute after whatever came before.
func (s *school) typeIn(who account.Person, in int64, text string) {
	s.t.Helper()
	s.db.Clock().Advance(time.Minute)
	now := must(s.drafts.Open(s.t.Context(), who, in, slug))
	changes := json.RawMessage(fmt.Sprintf("[%d,[0,%q]]", len(now.Files[0].Content), text))
	edit := draft.Edit{Kind: draft.Change, File: now.Files[0].Name, Changes: changes, Client: "tab", Seq: now.Version + 1}
	if !must(s.drafts.Save(s.t.Context(), who, in, slug, draft.Batch{Draft: now.Draft, Version: now.Version, Edits: []draft.Edit{edit}})).Accepted {
		s.t.Fatal("the edit was not accepted")
	}
}

func (s *school) wantDraft(who account.Person, in int64, want string) {
	s.t.Helper()
	var got []string
	for _, f := range must(s.drafts.Open(s.t.Context(), who, in, slug)).Files {
		got = append(got, f.Name+"="+f.Content.String())
	}
	if strings.Join(got, " ") != want {
		s.t.Errorf("the draft is %q, want %q", got, want)
	}
}

func TestOnlyTheCoursesStaffReachOnlyItsStudents(t *testing.T) {
	t.Parallel()
	s, ctx := newSchool(t), t.Context()
	ada, bo := s.enrol(s.person("Ada"), s.here, course.Student), s.enrol(s.person("Bo"), s.here, course.Student)
	teacher, assistant := s.enrol(s.person("Teacher"), s.here, course.Instructor), s.enrol(s.person("Assistant"), s.here, course.Assistant)
	outsider, foreign := s.enrol(s.person("Outsider"), s.there, course.Instructor), s.enrol(s.person("Foreign"), s.there, course.Student)
	s.enrol(s.admin, s.here, course.Student)
	for _, c := range []struct {
		name         string
		who, subject account.Person
		in           int64
		want         classroom.Code
	}{
		{"the student", ada, ada, s.here, classroom.Forbidden},
		{"another course's instructor", outsider, ada, s.here, classroom.NotFound},
		{"another course's instructor, through their own", outsider, ada, s.there, classroom.NotFound},
		{"another course's student", teacher, foreign, s.here, classroom.NotFound},
		{"a staff account", teacher, assistant, s.here, classroom.Conflict},
		{"an administrator who is enrolled as a student", teacher, s.admin, s.here, classroom.Conflict},
	} {
		_, merged := s.Merge(ctx, c.who, c.in, c.subject.ID, bo.ID)
		_, received := s.Merge(ctx, c.who, c.in, bo.ID, c.subject.ID)
		_, exported := s.Export(ctx, c.who, c.in, c.subject.ID)
		_, erased := s.Erase(ctx, c.who, c.in, c.subject.ID)
		for i, err := range []error{merged, received, exported, erased} {
			if classroom.CodeOf(err) != c.want {
				t.Errorf("%s, action %d: got %v, want %s", c.name, i, err, c.want)
			}
		}
	}
	if _, err := s.Merge(ctx, teacher, s.here, ada.ID, ada.ID); classroom.CodeOf(err) != classroom.Invalid {
		t.Errorf("merging a student into themselves: got %v, want a refusal", err)
	}
	_, exported := s.Export(ctx, assistant, s.here, ada.ID)
	_, erased := s.Erase(ctx, assistant, s.here, ada.ID)
	if classroom.CodeOf(exported) != classroom.Forbidden || classroom.CodeOf(erased) != classroom.Forbidden {
		t.Errorf("an assistant's export and erasure: got %v and %v, want refusals", exported, erased)
	}
	s.want("7", "SELECT count(*) FROM member")
	must(s.Merge(ctx, assistant, s.here, ada.ID, bo.ID))
	s.want("6", "SELECT count(*) FROM member")
}
