package submission

import (
	"slices"
	"testing"
	"time"

	"sparkler/classroom/submission/internal/query"
)

func ids(heads []query.ListQueueHeadsRow) (list []int64) {
	for _, head := range heads {
		list = append(list, head.ID)
	}
	return list
}

func TestAFloodTakesTurnsWithLaterArrivals(t *testing.T) {
	// Person 1 sent submissions 1 to 4 before anybody else sent theirs.
	waiting := map[int64][]int64{1: {1, 2, 3, 4}, 2: {5, 6}, 3: {7}}
	line := newTurns(1)
	var order []int64
	for range 7 {
		var heads []query.ListQueueHeadsRow
		for person := range int64(4) {
			if len(waiting[person]) > 0 {
				heads = append(heads, query.ListQueueHeadsRow{ID: waiting[person][0], PersonID: person})
			}
		}
		start, _ := line.next(heads, time.Now())
		order = append(order, ids(start)...)
		for _, head := range start {
			waiting[head.PersonID] = waiting[head.PersonID][1:]
			line.finish(head.PersonID)
		}
	}
	if want := []int64{1, 5, 7, 2, 6, 3, 4}; !slices.Equal(order, want) {
		t.Errorf("got %v, want %v", order, want)
	}
}

func TestAnExamsCollectedDraftsComeLast(t *testing.T) {
	heads := []query.ListQueueHeadsRow{{ID: 1, PersonID: 1, Collected: true}, {ID: 2, PersonID: 2, Collected: true}, {ID: 3, PersonID: 3}}
	if start, _ := newTurns(2).next(heads, time.Now()); !slices.Equal(ids(start), []int64{3, 1}) {
		t.Errorf("got %v, want 3 and then 1", ids(start))
	}
}

func TestNobodyHasTwoWorkersOrRetriesEarly(t *testing.T) {
	now, line := time.Now(), newTurns(4)
	heads := []query.ListQueueHeadsRow{{ID: 1, PersonID: 1}, {ID: 2, PersonID: 2, RetryAt: now.Add(time.Second).UnixMilli()}}
	for _, step := range []struct {
		after   time.Duration
		want    []int64
		pending bool
	}{{0, []int64{1}, true}, {0, nil, true}, {time.Second, []int64{2}, false}} {
		start, pending := line.next(heads, now.Add(step.after))
		if !slices.Equal(ids(start), step.want) || pending != step.pending {
			t.Errorf("got %v, pending %v; want %v, pending %v", ids(start), pending, step.want, step.pending)
		}
	}
}

func TestNothingStartsWhileThereIsLessRoomThanWorkInHand(t *testing.T) {
	heads, line := []query.ListQueueHeadsRow{{ID: 1, PersonID: 1}, {ID: 2, PersonID: 2}, {ID: 3, PersonID: 3}}, newTurns(0)
	for _, step := range []struct {
		room int
		want []int64
	}{{0, nil}, {2, []int64{1, 2}}, {1, nil}, {3, []int64{3}}} {
		line.workers = step.room
		if start, _ := line.next(heads, time.Now()); !slices.Equal(ids(start), step.want) {
			t.Errorf("with room for %d: got %v, want %v", step.room, ids(start), step.want)
		}
	}
}
