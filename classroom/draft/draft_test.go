package draft

import (
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/exercises"
)

func TestADraftBeginsAsAnEditorShowsTheStarter(t *testing.T) {
	s := newSchool(t, exercises.File{Name: "empty.py"}, mainFile("😀\r\nb\r\n"))
	s.save(change(`[3,[1,"c","d"],1]`))
	s.wantFiles(map[string]string{"empty.py": "", "main.py": "😀\nc\nd\n"})
}

func TestANewVersionAddsFilesAndOverwritesNothing(t *testing.T) {
	file := func(name string) exercises.File { return exercises.File{Name: name, Content: "starter"} }
	s := newSchool(t, file("gone.py"), mainFile("old"), file("untouched.py"))
	s.save(change(`[3,[0,"!"]]`), remove("gone.py"), add("own.py", "mine"), add("Case.py", "mine"))
	before := s.open()

	s.publish(0, file("case.py"), file("gone.py"), mainFile("new"), file("new.py"), file("own.py"))
	answer, err := s.saveOn(before)
	if err != nil || len(answer.Entries) != 1 || answer.Entries[0].File != "new.py" {
		t.Errorf("an open editor got %+v, %v; want new.py alone", answer.Entries, err)
	}
	s.wantFiles(map[string]string{
		"main.py": "old!", "untouched.py": "starter", "own.py": "mine", "Case.py": "mine", "new.py": "starter",
	})
}

func TestOnlyItsOwnerReachesADraft(t *testing.T) {
	s := newSchool(t, mainFile("a"))
	s.save(change(`[1,[0,"secret"]]`))
	owner, theirs := s.student, s.open()
	theirs.Version = 1

	s.student = s.join("Other student")
	for range 2 { // Before and after having a draft of their own.
		if answer, err := s.saveOn(theirs, change(`[1,[0,"x"]]`)); classroom.CodeOf(err) != OtherDraft || answer.Entries != nil {
			t.Errorf("another student got %+v, %v; want %s", answer, err, OtherDraft)
		}
		s.wantFiles(map[string]string{"main.py": "a"})
	}
	if _, err := s.Open(t.Context(), account.Person{ID: 999}, 0, slug); classroom.CodeOf(err) != classroom.NotFound {
		t.Errorf("somebody outside the course got %v, want %s", err, classroom.NotFound)
	}
	s.student = owner
	s.wantFiles(map[string]string{"main.py": "asecret"})
}
