package audit_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestACoursesLogHoldsWhatWasCommittedAndIsForItsStaff(t *testing.T) {
	ctx, d := t.Context(), dbtest.Open(t)
	courses, people := course.New(d), account.New(d)
	here := must(courses.Install(ctx, nil))
	operator := must(people.ByKey(ctx, must(people.CreateKey(ctx, "Operator"))))
	there := must(courses.Create(ctx, operator, "Another course"))
	member := func(in course.Course, name string, role course.Role) account.Person {
		who := must(people.Join(ctx, account.Credentials{Code: in.Code, Name: name, Password: "a test's password"})).Person
		if err := courses.SetRole(ctx, operator, in.ID, who.ID, role); err != nil {
			t.Fatal(err)
		}
		return who
	}
	assistant, sam, outsider := member(here, "Assistant", course.Assistant), member(here, "Sam", course.Student), member(there, "Outsider", course.Instructor)

	at := time.UnixMilli(1_900_000_000_000)
	override := audit.Event{CourseID: here.ID, ActorID: assistant.ID, SubjectID: sam.ID, Action: "override", Detail: "From 5 to 7.", At: at}
	unattended := audit.Event{CourseID: here.ID, Action: "publish", Detail: "Version 2.", At: at}
	for _, e := range []audit.Event{override, unattended, {CourseID: there.ID, SubjectID: sam.ID, Action: "elsewhere", At: at}} {
		if err := d.Write(ctx, func(tx *db.Tx) error { return audit.Record(ctx, tx, e) }); err != nil {
			t.Fatal(err)
		}
	}
	refused := errors.New("the action failed")
	if err := d.Write(ctx, func(tx *db.Tx) error { return errors.Join(audit.Record(ctx, tx, override), refused) }); !errors.Is(err, refused) {
		t.Fatalf("got %v, want %v", err, refused)
	}

	both := []audit.Entry{{Event: unattended, ID: 2}, {Event: override, ID: 1, ActorName: "Assistant", SubjectName: "Sam"}}
	for name, c := range map[string]struct {
		who    account.Person
		filter audit.Filter
		want   []audit.Entry
	}{
		"an assistant":                {assistant, audit.Filter{}, both},
		"about one student":           {assistant, audit.Filter{SubjectID: sam.ID}, both[1:]},
		"continued":                   {assistant, audit.Filter{Before: 2}, both[1:]},
		"the student it is about":     {sam, audit.Filter{SubjectID: sam.ID}, nil},
		"another course's instructor": {outsider, audit.Filter{}, nil},
	} {
		c.filter.CourseID = here.ID
		if got := must(audit.List(ctx, d, c.who, c.filter)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
