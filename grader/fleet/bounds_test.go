package fleet

import (
	"fmt"
	"strings"
	"testing"
)

func TestAWorkerPastTheLimitIsToldSo(t *testing.T) {
	f := &Fleet{members: map[string]*member{}}
	for i := range 500 {
		f.members[fmt.Sprint(i)] = &member{}
	}
	if got := f.note(report{ID: "one more"}); !strings.Contains(got.Objection, "500 workers") || len(f.members) != 500 {
		t.Errorf("got %+v with %d workers, want the limit named", got, len(f.members))
	}
}
