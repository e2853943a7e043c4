package record_test

import (
	"strings"
	"testing"

	"sparkler/classroom/course"
	"sparkler/classroom/draft"
)

func TestMergeKeepsAllTheWorkOfBoth(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	from, into := s.student("Twin", 70), s.student("Ada", 40)
	s.insert("UPDATE member SET student_number = '007' WHERE person_id = ?", from.ID)
	s.insert("UPDATE member SET removed_at = 1 WHERE person_id = ?", into.ID)
	s.insert("INSERT INTO section (id, course_id, name) VALUES (9, ?, 'Friday'); INSERT INTO section_member VALUES (9, ?)", s.here, from.ID)
	before, preview := s.sizes(), must(s.Plan(t.Context(), s.admin, s.here, from.ID, into.ID))
	done := must(s.Merge(t.Context(), s.admin, s.here, from.ID, into.ID))

	if got, want := strings.Join(done.Collisions, "\n"), strings.Join(preview.Collisions, "\n"); got != want || len(done.Collisions) != 6 {
		t.Errorf("the merge settled\n%s\nbut the preview said\n%s\nand there are 6 collisions", got, want)
	}
	for column, size := range s.sizes() {
		if handlings[column].merge == moved && size != before[column] {
			t.Errorf("%s: got %s rows, want %s", column, size, before[column])
		}
	}
	for column, n := range s.mentions(from.ID) {
		if n != "0" {
			t.Errorf("%s still names the merged student %s times", column, n)
		}
	}
	s.want("Admin | Ada", "SELECT name FROM person ORDER BY id")
	s.want("2 70.0", "SELECT attempts || ' ' || best_score FROM progress WHERE person_id = ?", into.ID)
	s.want("71.0", "SELECT score || '' FROM score_override WHERE person_id = ?", into.ID)
	s.want("70000 60 extension for Ada; extension for Twin", "SELECT due_at || ' ' || extra_attempts || ' ' || reason FROM extension WHERE person_id = ?", into.ID)
	s.want("40 70000 70", "SELECT started_at || ' ' || ends_at || ' ' || percent FROM sitting JOIN extra_time USING (person_id) WHERE person_id = ?", into.ID)
	s.want("2", "SELECT count(*) FROM section_member WHERE person_id = ?", into.ID)
	s.want("Ada@example.org 007", "SELECT email || ' ' || student_number FROM member WHERE removed_at IS NULL")
	s.want("Ada | Twin", "SELECT subject FROM identity WHERE person_id = ? ORDER BY id", into.ID)
	s.want("1", "SELECT count(*) FROM audit_entry WHERE subject_id = ? AND detail LIKE '%Twin@example.org%41%override for Ada%'", into.ID)
	s.wantDraft(into, s.here, "main.py=#Ada main.py.merged.txt=#Twin")
}

func TestMergedDraftsKeepBothHistoriesAndTheLatestTextInTheEditor(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	into, from := s.student("Ada", 40), s.student("Twin", 70)
	stale := must(s.drafts.Open(t.Context(), into, s.here, slug))
	must(s.Merge(t.Context(), s.admin, s.here, from.ID, into.ID))
	s.wantDraft(into, s.here, "main.py=#Twin main.py.merged.txt=#Ada")
	if _, err := s.drafts.Save(t.Context(), into, s.here, slug, draft.Batch{Draft: stale.Draft, Version: stale.Version}); err == nil {
		t.Error("a tab from before the merge could still save by its old version")
	}

	// One who only opened the exercise adds nothing, and a third text gets a file of its own.
	idle := s.enrol(s.person("Idle"), s.here, course.Student)
	must(s.drafts.Open(t.Context(), idle, s.here, slug))
	third := s.student("Third", 10)
	s.typeIn(into, s.here, "!")
	must(s.Merge(t.Context(), s.admin, s.here, idle.ID, into.ID))
	must(s.Merge(t.Context(), s.admin, s.here, third.ID, into.ID))
	const want = "main.py=#Twin! main.py.merged.txt=#Ada main.py.merged-2.txt=#Third"
	s.wantDraft(into, s.here, want)
	s.insert("DELETE FROM draft_checkpoint")
	s.wantDraft(into, s.here, want)
	s.want("4", "SELECT count(*) FROM draft_edit WHERE kind = 'change'")
}

func TestMergeOpensNoOtherCourseAndTakesNothingFromOne(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	from, into := s.student("Twin", 70), s.enrol(s.person("Ada"), s.here, course.Student)
	s.enrol(into, s.there, course.Assistant)
	if must(s.Merge(t.Context(), s.admin, s.here, from.ID, into.ID)).SignInMoves {
		t.Error("the plan says that a password moves to somebody who assists in another course")
	}
	s.want("Ada | Ada", "SELECT subject FROM identity")
	s.want("0", "SELECT count(*) FROM session")
	s.wantDraft(into, s.here, "main.py=#Twin")

	both, only := s.study(s.student("Both", 20), s.there, "Elsewhere", 30), s.student("Only", 50)
	must(s.Merge(t.Context(), s.admin, s.here, both.ID, only.ID))
	s.want("2", "SELECT realm FROM identity WHERE person_id = ?", both.ID)
	s.want("1 | 1", "SELECT realm FROM identity WHERE person_id = ?", only.ID)
	s.want("2", "SELECT exercise_id FROM submission WHERE person_id = ?", both.ID)
	s.want("2", "SELECT course_id FROM member WHERE person_id = ?", both.ID)
	s.wantDraft(both, s.there, "main.py=#Elsewhere")
}

func TestMergeLeavesOneAccountAtEachProvider(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	from, into := s.student("Twin", 70), s.student("Ada", 40)
	const link = "INSERT INTO identity (person_id, kind, realm, subject, secret, created_at) VALUES (?, 'oidc', ?, ?, '', 0)"
	s.insert(link, into.ID, "school", "ada")
	s.insert(link, from.ID, "school", "twin")
	s.insert(link, from.ID, "college", "ada-again")
	must(s.Merge(t.Context(), s.admin, s.here, from.ID, into.ID))
	s.want("ada | ada-again", "SELECT subject FROM identity WHERE kind = 'oidc' ORDER BY id")
}
