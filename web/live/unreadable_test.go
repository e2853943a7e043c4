package live_test

import (
	"strings"
	"testing"

	"sparkler/classroom/db"
	"sparkler/classroom/live"
	"sparkler/web/webtest"
)

func TestWhatCannotBeReadStopsNoOtherClass(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada := s.Admin("Teacher"), s.Student("Ada")
	submit(ada, "print(input())")
	// Another course's class is on a version that has no files, and Ada's result is damaged.
	err := s.DB.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), `
			INSERT INTO course (id, title, code, created_at) VALUES (900, 'Other', 'other', 0);
			INSERT INTO exercise (id, course_id, slug, source, position, listed, published) VALUES (900, 900, 'broken', 'test', 1, 1, 1);
			INSERT INTO exercise_version (exercise_id, number, digest, title, language, created_at) VALUES (900, 1, '', 'Broken', 'python', 0);
			INSERT INTO live_class (id, course_id, exercise_id, started_at) VALUES (900, 900, 900, ?);
			UPDATE result SET report = '{"tests": 1}'`, s.DB.Now().UnixMilli())
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	class := must(s.Live.Begin(t.Context(), teacher.Person, s.Course.ID, live.Plan{Slug: "echo"}))
	write(t, ada, "# before")
	s.Restart()

	w := wall(t, teacher, class)
	w.ask("show", webtest.Message{"students": ids(ada)})
	w.until("Ada's work", func() bool { return w.row(ada).Completed && strings.Contains(w.tile(ada).Code, "# before") })
	must(s.Live.End(t.Context(), teacher.Person, 900))
}
