package marking

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/marking/internal/query"
)

// Mark is what a marker made of a submission.
type Mark struct {
	// Items are the ids of those that are ticked, in order.
	Items      []int64
	Adjustment float64
	Note       string
	// Points is what that comes to, from 0 to the rubric's full mark.
	Points float64
	// Author is empty once that person has been erased.
	Author   string
	At       time.Time
	Revision string
}

func readMark(ctx context.Context, q *query.Queries, submissionID int64) (*Mark, error) {
	row, err := q.FindMark(ctx, submissionID)
	if absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	m := &Mark{Adjustment: row.Adjustment, Note: row.Note, Points: row.Points, Author: row.AuthorName.String, At: time.UnixMilli(row.MarkedAt), Revision: row.Revision}
	m.Items, err = q.ListTicked(ctx, submissionID)
	return m, err
}

// MarkForm is a mark as it is typed.
type MarkForm struct {
	Items            []int64
	Adjustment, Note string
	// Revision is that of the mark which the marker saw, or empty if they saw none.
	Revision string
	// KeepNote adds the note to the saved comments.
	KeepNote bool
	// Answer, unless empty, answers the student's request for a second look.
	Answer string
}

func (r *Rubric) read(form MarkForm) (m Mark, err error) {
	m.Items = slices.Compact(slices.Sorted(slices.Values(form.Items)))
	for _, id := range m.Items {
		if _, ok := r.item(id); !ok {
			return m, invalid("An item that you ticked has just been removed from the rubric. Check the mark, and save it again.")
		}
	}
	if m.Adjustment, err = readNumber("The adjustment", cmp.Or(strings.TrimSpace(form.Adjustment), "0"), -r.OutOf, r.OutOf); err != nil {
		return m, err
	}
	if m.Note, err = readText("The note", form.Note, MaxText); err == nil && m.Note == "" && m.Adjustment != 0 {
		err = invalid("Say in the note why you adjusted the mark, so that it can be explained later.")
	}
	return m, err
}

// Save lets any of the staff mark a submission. It is a Conflict if somebody has done so since the form's Revision.
func (s *Store) Save(ctx context.Context, who account.Person, submissionID int64, form MarkForm) error {
	work, err := s.staffWork(ctx, who, submissionID)
	if err != nil {
		return err
	}
	return s.writeMarked(ctx, s.courses.AsStaff, who, placeOf(work), func(c change) error {
		typed, err := c.Rubric.read(form)
		if err != nil {
			return err
		}
		mark, err := readMark(ctx, c.q, submissionID)
		if err != nil {
			return err
		}
		// The same mark again, as from a double click, keeps its author and is no conflict.
		if mark == nil || !slices.Equal(mark.Items, typed.Items) || mark.Adjustment != typed.Adjustment || mark.Note != typed.Note {
			if err := c.checkSeen(mark, form.Revision); err != nil {
				return err
			}
			if mark, err = c.replace(ctx, work.PersonID, submissionID, mark, typed); err != nil {
				return err
			}
		}
		if form.KeepNote && typed.Note != "" {
			if err := c.keep(ctx, typed.Note); err != nil {
				return err
			}
		}
		if strings.TrimSpace(form.Answer) == "" {
			return nil
		}
		return c.answer(ctx, submissionID, form.Answer, mark.Points)
	})
}

func (c change) checkSeen(stored *Mark, revision string) error {
	if stored == nil || stored.Revision == revision {
		return nil
	}
	return classroom.Errorf(classroom.Conflict, "Nothing was changed: %s marked this while you had it open, with %s. Do it again to replace that mark.",
		cmp.Or(stored.Author, "somebody"), c.Rubric.describe(stored))
}

func (c change) replace(ctx context.Context, studentID, submissionID int64, old *Mark, typed Mark) (*Mark, error) {
	if err := c.q.DeleteMark(ctx, submissionID); err != nil {
		return nil, err
	}
	if err := c.q.CreateMark(ctx, query.CreateMarkParams{
		SubmissionID: submissionID, Adjustment: typed.Adjustment, Note: typed.Note, Revision: rand.Text(), AuthorID: c.author(), Now: c.event.At.UnixMilli(),
	}); err != nil {
		return nil, err
	}
	for _, id := range typed.Items {
		if err := c.q.Tick(ctx, query.TickParams{SubmissionID: submissionID, ItemID: id}); err != nil {
			return nil, err
		}
	}
	now, err := readMark(ctx, c.q, submissionID)
	if err != nil {
		return nil, err
	}
	if old == nil {
		return now, c.record(ctx, studentID, "mark", "Marked submission #%d to “%s”: %s.", submissionID, c.Title, c.Rubric.describe(now))
	}
	return now, c.record(ctx, studentID, "mark", "Changed the mark of submission #%d to “%s” from %s to %s.", submissionID, c.Title, Decimal(old.Points), c.Rubric.describe(now))
}

func (r *Rubric) describe(m *Mark) string {
	var parts []string
	for _, id := range m.Items {
		item, _ := r.item(id)
		parts = append(parts, item.String())
	}
	if m.Adjustment != 0 {
		parts = append(parts, "an adjustment of "+Signed(m.Adjustment))
	}
	if m.Note != "" {
		parts = append(parts, "the note “"+m.Note+"”")
	}
	return fmt.Sprintf("%s of %s, for %s", Decimal(m.Points), Decimal(r.OutOf), cmp.Or(strings.Join(parts, ", "), "no item"))
}

// Unmark lets any of the staff take back the mark that they saw.
func (s *Store) Unmark(ctx context.Context, who account.Person, submissionID int64, revision string) error {
	work, err := s.staffWork(ctx, who, submissionID)
	if err != nil {
		return err
	}
	return s.writeMarked(ctx, s.courses.AsStaff, who, placeOf(work), func(c change) error {
		old, err := readMark(ctx, c.q, submissionID)
		if err != nil || old == nil {
			return err
		}
		if err := c.checkSeen(old, revision); err != nil {
			return err
		}
		if err := c.q.DeleteMark(ctx, submissionID); err != nil {
			return err
		}
		return c.record(ctx, work.PersonID, "mark", "Removed the mark of submission #%d to “%s”, which was %s.", submissionID, c.Title, c.Rubric.describe(old))
	})
}
