package trace_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/trace"
)

const admin, instructor, assistant, student, outsider = 1, 2, 3, 4, 5

func school(t *testing.T) (*db.DB, *trace.Store) {
	d := dbtest.Open(t)
	exec(t, d, `INSERT INTO person (id, name, admin, created_at) VALUES (1, 'a', 1, 0), (2, 'i', 0, 0), (3, 't', 0, 0), (4, 's', 0, 0), (5, 'o', 0, 0);
		INSERT INTO course (id, title, code, created_at) VALUES (1, 'Ours', 'A', 0), (2, 'Theirs', 'B', 0);
		INSERT INTO member (course_id, person_id, role, joined_at) VALUES (1, 2, 'instructor', 0), (1, 3, 'assistant', 0), (1, 4, 'student', 0), (2, 5, 'instructor', 0)`)
	return d, trace.New(d)
}

func exec(t *testing.T, d *db.DB, statements string) {
	t.Helper()
	if err := d.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), statements)
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, store *trace.Store, person, course int64) {
	t.Helper()
	if _, err := store.Save(t.Context(), trace.Trace{PersonID: person, CourseID: course, Began: store.Now(), Steps: []trace.Step{{Output: "kept"}}}); err != nil {
		t.Fatal(err)
	}
}

func visible(t *testing.T, store *trace.Store, person int64) (ids []int64) {
	t.Helper()
	for before, more := int64(0), true; more; {
		var page []trace.Trace
		var err error
		if page, more, err = store.List(t.Context(), account.Person{ID: person}, before); err != nil {
			t.Fatal(err)
		}
		for _, found := range page {
			ids, before = append(ids, found.ID), found.ID
		}
	}
	return ids
}

func TestWhoSeesATrace(t *testing.T) {
	_, store := school(t)
	save(t, store, student, 1)
	save(t, store, assistant, 1)
	save(t, store, instructor, 1)
	save(t, store, assistant, 0)
	for person, want := range map[int64][]int64{admin: {4, 3, 2, 1}, instructor: {3, 2, 1}, assistant: {4, 2}, student: nil, outsider: nil} {
		if got := visible(t, store, person); !slices.Equal(got, want) {
			t.Errorf("person %d lists %v, want %v", person, got, want)
		}
		for id := range int64(6) {
			got, err := store.Trace(t.Context(), account.Person{ID: person}, id)
			if sees := slices.Contains(want, id); sees && (err != nil || got.Steps[0].Output != "kept") || !sees && classroom.CodeOf(err) != classroom.NotFound {
				t.Errorf("person %d opens %d: got %+v, %v, want it seen: %v", person, id, got, err, sees)
			}
		}
	}
}

func TestRemovedStaffSeeNoTraceAndAnErasedStudentLeavesNone(t *testing.T) {
	d, store := school(t)
	save(t, store, assistant, 1)
	exec(t, d, `UPDATE member SET removed_at = 1 WHERE person_id IN (2, 3); DELETE FROM member WHERE person_id = 4`)
	save(t, store, student, 1)
	for person, want := range map[int64][]int64{admin: {1}, instructor: nil, assistant: nil} {
		if got := visible(t, store, person); !slices.Equal(got, want) {
			t.Errorf("person %d lists %v, want %v", person, got, want)
		}
	}
}

func TestTracesExpireAndAPersonKeepsOnlyTheLatest(t *testing.T) {
	d, store := school(t)
	save(t, store, instructor, 0)
	exec(t, d, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
		INSERT INTO trace SELECT NULL, 4, 1, 0, '', '', '', began_at, 0, 0, 0, 0, '', 0, '[]' FROM n, trace`)
	d.Clock().Advance(48 * time.Hour)
	save(t, store, student, 1)
	if got := visible(t, store, admin); len(got) != trace.PerPerson+1 || slices.Contains(got, 2) || !slices.Contains(got, 1) {
		t.Errorf("got %d traces, want all but the student's oldest", len(got))
	}
	if err := errors.Join(store.Prune(t.Context(), 3), store.Prune(t.Context(), 1)); err != nil {
		t.Fatal(err)
	}
	if got := visible(t, store, admin); !slices.Equal(got, []int64{1002}) {
		t.Errorf("got %v, want today's alone", got)
	}
}

func TestClipKeepsBothEndsAsValidText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, limit := "<"+rapid.String().Draw(t, "text")+">", rapid.IntRange(3, 40).Draw(t, "limit")
		got := trace.Clip(text, limit)
		if !utf8.ValidString(got) || len(got) > limit+30 || got[0] != '<' || !strings.HasSuffix(got, ">") || len(text) <= limit && got != text {
			t.Fatalf("got %q", got)
		}
	})
}
