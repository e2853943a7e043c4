package lti

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/lti/internal/query"
)

func TestSettingUpAndPickingLastAnHour(t *testing.T) {
	ctx, s := t.Context(), &Store{db: dbtest.Open(t)}
	for _, e := range []errand{settingUp, picking} {
		var ticket string
		if err := s.db.Write(ctx, func(tx *db.Tx) (err error) {
			ticket, err = s.issue(ctx, query.New(tx), e, Launch{})
			return err
		}); err != nil {
			t.Fatal(err)
		}
		after := func(d time.Duration) error {
			s.db.Clock().Advance(d)
			return s.read(ctx, query.New(s.db), e, ticket, new(Launch))
		}
		if early, late := after(59*time.Minute), after(61*time.Second); early != nil || !strings.Contains(fmt.Sprint(late), "over an hour old") {
			t.Errorf("%s: got %v within the hour and %v after it", e.name, early, late)
		}
	}
}
