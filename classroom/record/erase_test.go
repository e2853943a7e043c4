package record_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func (s *school) onDisk(marker string) (n int) {
	for _, entry := range must(os.ReadDir(s.dir)) {
		// Closing a file that SQLite has open would drop its locks, which this test can do without.
		if entry.Type().IsRegular() {
			n += bytes.Count(must(os.ReadFile(filepath.Join(s.dir, entry.Name()))), []byte(marker))
		}
	}
	return n
}

func TestEraseLeavesNothingInAnyTableOrOnDisk(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	const marker = "Marker7341"
	gone := s.student(marker, 40)
	for i := range 5 {
		s.student(fmt.Sprint("Classmate", i), 50)
		s.typeIn(gone, s.here, marker)
	}
	stays := s.student("Stays", 60)
	s.insert("UPDATE line_comment SET author_id = ?1 WHERE body LIKE '%Classmate0'; UPDATE score_override SET author_id = ?1 WHERE reason LIKE '%Classmate0'", gone.ID, gone.ID)
	s.insert("INSERT INTO errand (course_id, person_id, kind, request, started_at, state, report) VALUES (?, ?, 'inquiry', 'Who failed?', 0, 'done', ?)", s.here, s.admin.ID, marker)
	before := s.mentions(stays.ID)
	if s.onDisk(marker) == 0 {
		t.Fatal("the marker was never on disk")
	}
	if !must(s.Erase(t.Context(), s.admin, s.here, gone.ID)) {
		t.Error("nothing was reading, and yet the data was not overwritten")
	}
	if n := s.onDisk(marker); n > 0 {
		t.Errorf("the marker is on disk %d times, want 0", n)
	}
	for column, n := range s.mentions(gone.ID) {
		if n != "0" {
			t.Errorf("%s still names the student %s times", column, n)
		}
	}
	if after := s.mentions(stays.ID); !maps.Equal(after, before) {
		t.Errorf("a classmate's rows: got %v, want %v", after, before)
	}
	s.want("comment for Classmate0", "SELECT body FROM line_comment WHERE author_id IS NULL")
	s.want("Erased a student, with 1 submission and 1 draft.", "SELECT detail FROM audit_entry WHERE action = 'erase' AND subject_id IS NULL")
}

func TestEraseLeavesAnotherCourseAlone(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	ada := s.study(s.person("Ada"), s.there, "Marker-there", 30)
	before := s.mentions(ada.ID)
	s.study(ada, s.here, "Marker-here", 40)
	must(s.Erase(t.Context(), s.admin, s.here, ada.ID))
	// Sessions, keys and projects belong to the person, who stays.
	before["session.person_id"], before["api_key.person_id"] = "2", "2"
	before["project.person_id"], before["draft.person_id"] = "2", "3"
	if after := s.mentions(ada.ID); !maps.Equal(after, before) {
		t.Errorf("got %v, want %v", after, before)
	}
	if n := s.onDisk("Marker-here"); n > 0 {
		t.Errorf("the marker is on disk %d times, want 0", n)
	}
	s.wantDraft(ada, s.there, "main.py=#Marker-there")
}

func TestEraseKeepsTheOnlyWayIntoAnotherCourse(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	ada := s.student("Ada", 40)
	s.insert("INSERT INTO member (course_id, person_id, role, joined_at) VALUES (?, ?, 'student', 0)", s.there, ada.ID)
	must(s.Erase(t.Context(), s.admin, s.here, ada.ID))
	s.want("Ada", "SELECT subject FROM identity")
}

func TestEraseSaysWhenAReaderKeptItFromOverwriting(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	ada := s.student("Marker5120", 40)
	rows := must(s.db.QueryContext(t.Context(), "SELECT id FROM person"))
	defer rows.Close()
	if !rows.Next() {
		t.Fatal(rows.Err())
	}
	if must(s.Erase(t.Context(), s.admin, s.here, ada.ID)) {
		t.Error("the data is said to be overwritten while a reader still sees it")
	}
	if _, _ = rows.Close(), s.db.Close(); s.onDisk("Marker5120") > 0 {
		t.Error("the marker is on disk after the database was closed")
	}
}
