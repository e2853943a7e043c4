package draft

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sparkler/classroom"
)

func TestABatchAppliesOnceHoweverOftenItArrives(t *testing.T) {
	s := newSchool(t, mainFile(""))
	base := s.open()
	var accepted atomic.Int32
	send := func() {
		answer, err := s.saveOn(base, change(`[[0,"a"]]`))
		if err != nil || len(answer.Entries) != 1 || answer.Entries[0].Client != "tab" {
			t.Errorf("got %+v, %v; want the edit confirmed", answer, err)
		}
		if answer.Accepted {
			accepted.Add(1)
		}
	}
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(send)
	}
	senders.Wait()
	s.must(s.db.Close())
	s.start()
	send()
	if accepted.Load() != 1 {
		t.Errorf("accepted %d times, want once", accepted.Load())
	}
	s.wantFiles(map[string]string{"main.py": "a"})
}

func TestARefusalNamesItsCauseAndStoresNothing(t *testing.T) {
	s := newSchool(t, mainFile("abc"))
	good := change(`[3,[0,"d"]]`)
	for _, c := range []struct {
		edit Edit
		code classroom.Code
		want string
	}{
		{change(`[2,"x"]`), classroom.Invalid, "whole number"},
		{change(`[3,[0,"x"]]`), Diverged, "length 3"},
		{change(`[2,[9]]`), Diverged, "length 11"},
		{change(`[4,[0,"%s"]]`, strings.Repeat("é", 25<<10)), classroom.TooLarge, "50 KB"},
		{add("big.py", strings.Repeat("x", 50<<10+1)), classroom.TooLarge, "big.py"},
		{add("../up.py", ""), classroom.Invalid, "relative path"},
		{add("MAIN.py", ""), classroom.Invalid, "differ only in case"},
		{add("\ufffd.py", ""), classroom.Invalid, "may not contain"},
		{add("main.py", ""), Diverged, "already a file"},
		{remove("none.py"), Diverged, "no file named"},
		{remove("main.py"), classroom.Invalid, "at least one file"},
		{Edit{Kind: "rename"}, classroom.Invalid, "not a kind of edit"},
		{Edit{Kind: Skip, Client: "a b", Seq: 1}, classroom.Invalid, "needs a client"},
	} {
		_, err := s.saveOn(s.open(), good, c.edit)
		refusal, ok := errors.AsType[*Refusal](err)
		if !ok || classroom.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.want) || refusal.Acceptable != 1 {
			t.Errorf("got %s %v (%+v), want %s with %q after one acceptable edit", classroom.CodeOf(err), err, refusal, c.code, c.want)
		}
	}
	if _, err := s.saveOn(s.open(), slices.Repeat([]Edit{{Kind: Skip}}, maxBatchEdits+1)...); classroom.CodeOf(err) != classroom.Invalid {
		t.Errorf("too many edits got %v, want %s", err, classroom.Invalid)
	}
	for _, version := range []int64{-1, 2} {
		if _, err := s.saveOn(Snapshot{Draft: s.open().Draft, Version: version}); classroom.CodeOf(err) != Diverged {
			t.Errorf("version %d got %v, want %s", version, err, Diverged)
		}
	}
	s.wantFiles(map[string]string{"main.py": "abc"})
}

func TestTheExerciseSetsTheSizeLimit(t *testing.T) {
	s := newSchool(t, mainFile(""))
	s.publish(100, mainFile(""))
	s.save(change(`[[0,"%s"]]`, strings.Repeat("x", 100<<10)))

	s.publish(1, mainFile(""))
	if _, err := s.saveOn(s.open(), change(`[%d,[0,"x"]]`, 100<<10)); classroom.CodeOf(err) != classroom.TooLarge {
		t.Errorf("growing past a lowered limit got %v, want %s", err, classroom.TooLarge)
	}
	s.save(add("lib.py", "other files are unaffected"))
	s.save(change(`[[1],%d]`, 100<<10-1))
}

func TestLargePastesAreRationedAndKeystrokesAreNot(t *testing.T) {
	s := newSchool(t, mainFile(""))
	const size = 3 << 20
	paste := []Edit{change(`[[0,"%s"]]`, strings.Repeat("x", size)), change(`[[%d]]`, size)}
	var err error
	for i := 0; i < 20 && err == nil; i++ {
		_, err = s.saveOn(s.open(), paste...)
	}
	if classroom.CodeOf(err) != classroom.Throttled {
		t.Fatalf("60 MB of pastes got %v, want %s", err, classroom.Throttled)
	}
	s.save(change(`[[0,"a"]]`), change(`[[1]]`))
	s.db.Clock().Advance(time.Hour)
	s.save(paste...)

	answer, err := s.saveOn(Snapshot{Draft: s.open().Draft, Version: 1})
	if err != nil || len(answer.Entries) != 2 {
		t.Errorf("a page of the log has %d entries, %v; want it to stop before the second paste", len(answer.Entries), err)
	}
}

func TestTheWorkOfOneBatchIsBounded(t *testing.T) {
	const size = 1 << 20
	files := fileSet{{"main.py", textOf(strings.Repeat("x", size))}}
	edit := change(`[%d]`, size)
	edit.Client, edit.Seq = "tab", 1
	_, _, err := admit(files, slices.Repeat([]Edit{edit}, maxBatchEdits), 1024)
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Acceptable == 0 || refusal.Acceptable > maxBatchCost/size {
		t.Errorf("got %+v, want a refusal that accepts part of the batch", err)
	}
}
