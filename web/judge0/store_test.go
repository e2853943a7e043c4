package judge0

import (
	"errors"
	"slices"
	"testing"
	"time"

	"sparkler/classroom"
)

func TestAFullQueueRefusesItsOwnerAlone(t *testing.T) {
	st := newStore(new(classroom.Clock), 2)
	small, large := &request{}, &request{stdin: make([]byte, maxQueuedBytes-16<<10)}
	added, workers, err := st.add("flood", slices.Repeat([]*request{small}, maxQueued)...)
	if err != nil || workers != 2 {
		t.Fatalf("got %d workers and %v, want 2 and no error", workers, err)
	}
	for i, row := range []struct {
		owner string
		r     *request
		want  error
	}{
		{"flood", small, errQueueFull}, {"a", large, nil}, {"a", large, errQueueFull},
		{"b", large, nil}, {"c", large, nil}, {"d", large, errQueueFull}, {"d", small, nil},
	} {
		if _, _, err := st.add(row.owner, row.r); !errors.Is(err, row.want) {
			t.Errorf("row %d: got %v, want %v", i, err, row.want)
		}
	}
	if first := st.next("flood"); first != added[0] {
		t.Fatal("the queue is not served in order")
	}
	st.finish(added[0], result{status: accepted})
	st.release(added[0])
	if _, workers, err := st.add("flood", small); err != nil || workers != 0 {
		t.Errorf("got %d more workers and %v, want room and no further worker", workers, err)
	}
}

func TestResultsGoWhenOldOrAtTheCostOfWhoHasMost(t *testing.T) {
	clock := new(classroom.Clock)
	st := newStore(clock, 1)
	st.room = 3 * new(request).size()
	var made []*submission
	for _, owner := range []string{"quiet", "busy", "busy", "busy"} {
		added, _, _ := st.add(owner, &request{})
		st.finish(st.next(owner), result{status: accepted})
		made = append(made, added...)
	}
	check := func(want ...bool) {
		t.Helper()
		for i, s := range made {
			if _, got := st.get(s.owner, s.token); got != want[i] {
				t.Errorf("submission %d: got kept = %v, want %v", i, got, want[i])
			}
		}
	}
	check(true, false, true, true)
	clock.Advance(keptFor + time.Second)
	check(false, false, false, false)
}

func TestWordsAreSplitAsByAShell(t *testing.T) {
	for text, want := range map[string][]string{
		"":                   nil,
		" a\tb\n":            {"a", "b"},
		`'' "a b"c d\ e`:     {"", "a bc", "d e"},
		`"\"\n" '\' $x *`:    {`"\n`, `\`, "$x", "*"},
		`-DNAME=\"quoted\" `: {`-DNAME="quoted"`},
	} {
		if got, err := splitWords(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
		}
	}
}
