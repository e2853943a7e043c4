package draft

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/vmm"
)

// page is an Editor of the student's draft, which has sent its first batch.
type page struct {
	*Editor
	s *school
}

func (s *school) attach(who account.Person) page {
	s.t.Helper()
	e, err := s.Attach(s.t.Context(), who, Address{Slug: slug, StudentID: s.student.ID})
	s.must(err)
	p := page{e, s}
	s.must(p.send(nil))
	return p
}

func (p page) send(cursor *Cursor, edits ...Edit) error {
	base, err := p.s.Peek(p.s.t.Context(), p.s.student.ID, p.desk.exerciseID)
	p.s.must(err)
	for i := range edits {
		edits[i].Client, edits[i].Seq = "tab", base.Version+int64(i)
	}
	_, err = p.Save(p.s.t.Context(), Batch{Draft: base.Draft, Version: base.Version, Edits: edits}, cursor)
	return err
}

func (p page) next() (News, error) {
	ctx, cancel := context.WithTimeout(p.s.t.Context(), vmm.Scale(time.Minute))
	defer cancel()
	return p.Next(ctx)
}

func (s *school) exec(statement string, args ...any) {
	s.t.Helper()
	s.must(s.db.Write(s.t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(s.t.Context(), statement, args...)
		return err
	}))
}

func (s *school) setRole(who account.Person, role course.Role) {
	s.t.Helper()
	s.exec("UPDATE member SET role = ? WHERE person_id = ?", role, who.ID)
}

// newPair returns a school whose student has begun, and an assistant.
func newPair(t *testing.T) (*school, account.Person) {
	t.Parallel()
	s := newSchool(t, mainFile("abc"))
	s.open()
	assistant := s.join("Assistant")
	s.setRole(assistant, course.Assistant)
	return s, assistant
}

func TestASlowEditorGetsEverythingAtOnceWithCursorsWhereTheyNowAre(t *testing.T) {
	s, assistant := newPair(t)
	own, theirs := s.attach(s.student), s.attach(assistant)
	s.must(own.send(&Cursor{"main.py", 1, 3}))
	s.must(own.send(&Cursor{"main.py", 0, 4})) // Out of range.
	for length := 3; length < 103; length += 2 {
		s.save(change(`[[0,"😀"],%d]`, length))
	}
	news, err := theirs.next()
	s.must(err)
	want := []Peer{{ID: own.id, Name: "Student", Owner: true, Cursor: Cursor{"main.py", 101, 103}}}
	if news.Since != 1 || len(news.Entries) != 50 || news.Version != 51 || !reflect.DeepEqual(news.Peers, want) {
		t.Errorf("got %d entries from %d to %d and %+v, want 50 from 1 to 51 and %+v", len(news.Entries), news.Since, news.Version, news.Peers, want)
	}
}

func TestListenersHearOfEditsAndOfWhoWatches(t *testing.T) {
	s, assistant := newPair(t)
	var last Update
	var watching []int
	s.OnUpdate(func(u Update) { last = u })
	s.OnWatchers(func(_, _ int64, staff []account.Person) { watching = append(watching, len(staff)) })
	own, first, second := s.attach(s.student), s.attach(assistant), s.attach(assistant)
	s.must(first.send(nil, change(`[1,[1,"x","😀"],1]`)))
	want := Update{s.student.ID, own.desk.exerciseID, assistant.ID, 2, []File{{"main.py", textOf("ax\n😀c")}}, "main.py", 5, 4}
	if !reflect.DeepEqual(last, want) {
		t.Errorf("got %+v, want %+v", last, want)
	}
	for _, p := range []page{first, second, own} {
		p.Close()
	}
	if want := []int{1, 1, 1, 0}; !reflect.DeepEqual(watching, want) || len(s.desks) != 0 {
		t.Errorf("got %v watching and %d drafts left in memory, want %v and none", watching, len(s.desks), want)
	}
}

func TestAnOpenEditorLosesItsRightsWithItsPerson(t *testing.T) {
	s, assistant := newPair(t)
	own, theirs := s.attach(s.student), s.attach(assistant)
	s.setRole(assistant, course.Student)
	s.db.Clock().Advance(rightsLast)
	s.must(own.send(nil, change(`[3,[0,"secret"]]`)))
	if news, err := theirs.next(); classroom.CodeOf(err) != classroom.Forbidden {
		t.Errorf("a former assistant heard %+v, %v; want %s", news, err, classroom.Forbidden)
	}
	if err := theirs.send(nil, change(`[[9]]`)); classroom.CodeOf(err) != classroom.Forbidden {
		t.Errorf("a former assistant's edit got %v, want %s", err, classroom.Forbidden)
	}
	s.exec("UPDATE member SET removed_at = 1 WHERE person_id = ?", s.student.ID)
	s.db.Clock().Advance(ownCheckEvery)
	s.must(own.send(nil))
	if news, err := own.next(); classroom.CodeOf(err) != classroom.NotFound {
		t.Errorf("a removed student heard %+v, %v; want %s", news, err, classroom.NotFound)
	}
	s.db.Clock().Advance(ownRightsLast)
	if err := own.send(nil, change(`[[9]]`)); classroom.CodeOf(err) != classroom.NotFound {
		t.Errorf("a removed student's edit got %v, want %s", err, classroom.NotFound)
	}
}

func TestADraftInMemoryGivesWayToTheDatabase(t *testing.T) {
	s, _ := newPair(t)
	own, before := s.attach(s.student), s.open()
	edit := Edit{Kind: Skip, Client: "tab", Seq: 1}
	for _, behindItsBack := range []string{"UPDATE draft SET token = 'merged'", "DELETE FROM draft"} {
		s.exec(behindItsBack)
		_, err := own.Save(t.Context(), Batch{Draft: before.Draft, Version: before.Version, Edits: []Edit{edit}}, nil)
		if !errors.Is(err, errOtherDraft) {
			t.Errorf("after %q got %v, want %v", behindItsBack, err, errOtherDraft)
		}
	}
	if got, err := s.Peek(t.Context(), s.student.ID, own.desk.exerciseID); err != nil || got.Files != nil {
		t.Errorf("an erased draft reads %+v, %v; want nothing", got, err)
	}
}

func TestADraftAdmitsOnlySoManyEditorsAndItsOwnerCannotShutOutStaff(t *testing.T) {
	s, assistant := newPair(t)
	for range maxEditors {
		s.attach(s.student)
	}
	if _, err := s.Attach(t.Context(), s.student, Address{Slug: slug}); classroom.CodeOf(err) != classroom.Throttled {
		t.Errorf("got %v, want %s", err, classroom.Throttled)
	}
	s.attach(assistant)
}

func TestEditsThatComeTooFastAreRefusedUntilLater(t *testing.T) {
	s, _ := newPair(t)
	frozen, typed := s.db.Now(), make([]Edit, maxBatchEdits)
	for i := range typed {
		typed[i] = change(`[[1,"x"],2]`)
	}
	s.must(spend(s.pace, s.student, editBurst))
	s.db.Clock().Set(frozen)
	if _, err := s.saveOn(s.open(), typed...); classroom.CodeOf(err) != classroom.Throttled {
		t.Errorf("got %v, want %s", err, classroom.Throttled)
	}
	s.wantFiles(map[string]string{"main.py": "abc"})
	s.db.Clock().Advance(time.Minute)
	s.save(typed...)
}
