package draft

import (
	"context"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/draft/internal/query"
	"sparkler/classroom/throttle"
	"sparkler/exercises"
)

// A reader may have 256 MB at once, and then 1 MB a second. What is less than a
// unit is free, so keystrokes and ordinary drafts meet only the limits on requests.
const readUnit, readBurst, readEvery = 16 << 10, 16 << 10, time.Second / 64

// Reads rations the bytes that are read from drafts, apart for each reader. The
// size of an answer is known only after the work, so it is paid for afterwards.
type Reads struct{ allowance *throttle.Throttle }

// NewReads returns an allowance that nobody has used.
func NewReads(clock *classroom.Clock) Reads {
	return Reads{throttle.New(clock, "large reads", readBurst, readEvery)}
}

// Check returns a Throttled error while the reader has nothing left.
func (r Reads) Check(reader string) error {
	err := r.allowance.Take(reader)
	if err == nil {
		r.allowance.Refund(reader)
	}
	return err
}

// Charge counts files and edits that were read.
func (r Reads) Charge(reader string, files []File, edits []Edit) {
	size := fileSet(files).units()
	for _, e := range edits {
		size += editOverhead + len(e.File) + len(e.Changes) + len(e.Content)
	}
	r.charge(reader, size)
}

// ChargeProgram is Charge for the files of a starter or a submission.
func (r Reads) ChargeProgram(reader string, files []exercises.File) {
	size := 0
	for _, f := range files {
		size += len(f.Content)
	}
	r.charge(reader, size)
}

func (r Reads) charge(reader string, size int) {
	if size >= readUnit {
		r.allowance.Charge(reader, size/readUnit)
	}
}

// catchUp is the function of that name, within who's allowance. A page that is up to date reads nothing, and is never refused.
func (d *desk) catchUp(ctx context.Context, who account.Person, row query.FindDraftRow, since int64) (*Origin, []Edit, error) {
	reads := d.store.reads
	if since < row.Version {
		if err := reads.Check(who.Owner()); err != nil {
			return nil, nil, err
		}
	}
	origin, entries, err := catchUp(ctx, query.New(d.store.db), row, since)
	var files []File
	if origin != nil {
		files = origin.Files
	}
	reads.Charge(who.Owner(), files, entries)
	return origin, entries, err
}
