package authoring_test

import (
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/classroom/db/dbtest"
	"sparkler/exercises"
)

func TestAStartUndoesNothingUnlessTheSourceChanged(t *testing.T) {
	ctx, d := t.Context(), dbtest.Open(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	accounts, courses := account.New(d), course.New(d)
	library := authoring.New(d, courses, nil)
	key, err := accounts.CreateKey(ctx, "teacher")
	must(err)
	who, err := accounts.ByKey(ctx, key)
	must(err)
	builtin, err := exercises.Builtin()
	must(err)
	own, other := *builtin[0], *builtin[0]
	own.ID, other.ID = "own", "other"

	start := func(list ...*exercises.Exercise) {
		t.Helper()
		_, err := courses.Install(ctx, list)
		must(err)
	}
	edit := func(slug, title string, publish bool) {
		t.Helper()
		document, err := library.Open(ctx, who, 0, slug, 0)
		must(err)
		document.Title = title
		saved, err := library.Save(ctx, who, 0, slug, document)
		if must(err); publish {
			_, err = library.Publish(ctx, who, 0, slug, saved.Version, true)
			must(err)
		}
	}
	// want's version is 0 for an exercise that is off the list.
	want := func(slug string, version int, title string) {
		t.Helper()
		if got, _ := courses.Exercise(ctx, who, 0, slug); got.Version != version || got.Title != title {
			t.Errorf("%s: got version %d %q, want %d %q", slug, got.Version, got.Title, version, title)
		}
	}

	start(&own)
	edit(builtin[0].ID, "Edited", true)
	must(library.SetArchived(ctx, who, 0, builtin[1].ID, true))
	edit("own", "Published", true)
	edit("own", "Only saved", false)
	start(&own)
	want(builtin[0].ID, 2, "Edited")
	want(builtin[1].ID, 0, "")
	want("own", 2, "Published")

	own.Title = "From the folder"
	start(&own)
	want("own", 4, "From the folder")

	edit("own", "In both", true)
	own.Title = "In both"
	start(&own)
	want("own", 5, "In both")

	start(&other)
	want("own", 0, "")
	must(library.SetArchived(ctx, who, 0, "own", false))
	must(library.SetArchived(ctx, who, 0, builtin[1].ID, false))
	start(&other)
	want("own", 5, "In both")
	want(builtin[1].ID, 1, builtin[1].Title)
}
