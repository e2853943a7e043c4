package exam

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/exam/internal/query"
)

const (
	// MaxAdded is the most minutes that are added at once.
	MaxAdded = 24 * 60
	// MaxAnnouncement is in characters.
	MaxAnnouncement  = 1000
	maxAnnouncements = 100
	// recently is how long ago a student's time may have run out for time that is added for all to reopen it.
	recently = time.Hour
)

// asStaff returns an exam and its course to its staff.
func (h *Hall) asStaff(ctx context.Context, who account.Person, id int64) (assignment.Assignment, course.Course, error) {
	a, err := h.assignments.Get(ctx, who, id)
	if err == nil && a.Exam == nil {
		err = errNoExam
	}
	if err != nil {
		return assignment.Assignment{}, course.Course{}, err
	}
	in, err := h.courses.AsStaff(ctx, who, a.CourseID)
	return a, in, err
}

// action is one write by an invigilator.
type action struct {
	hall   *Hall
	tx     *db.Tx
	write  *query.Queries
	exam   assignment.Assignment
	course course.Course
	now    time.Time
	// row and sitting are the student's, if it concerns one.
	row     query.Sitting
	sitting Sitting
}

// act runs a change to one student's sitting, or to the exam for a personID of 0, and logs what it says that it did.
func (h *Hall) act(ctx context.Context, who account.Person, id, personID int64, name string, change func(action) (string, error)) error {
	exam, in, err := h.asStaff(ctx, who, id)
	if err != nil {
		return err
	}
	return h.db.Write(ctx, func(tx *db.Tx) (err error) {
		a := action{hall: h, tx: tx, write: query.New(tx), exam: exam, course: in, now: h.db.Now()}
		if personID != 0 {
			if a.row, err = findSitting(ctx, a.write, id, personID); err != nil {
				return err
			} else if a.row.ID == 0 {
				return conflict("This student has not started the exam.")
			}
			a.sitting = sittingOf(a.row, a.now)
		}
		detail, err := change(a)
		if err != nil || detail == "" {
			return err
		}
		return h.record(ctx, tx, who, in.ID, personID, name, detail)
	})
}

// settle collects a sitting whose time has just run out, so that nothing depends on which came first.
func (a action) settle(ctx context.Context) error {
	if a.row.Ending != "" || a.sitting.Running() {
		return nil
	}
	return a.hall.end(ctx, a.tx, a.row, TimeUp)
}

// runUntil lets a sitting run until a time, whether or not it has ended.
func (a action) runUntil(ctx context.Context, end time.Time) error {
	if err := a.settle(ctx); err != nil {
		return err
	}
	return a.write.SetEnd(ctx, query.SetEndParams{ID: a.row.ID, EndsAt: end.UnixMilli()})
}

func (a action) time(t time.Time) string {
	return t.In(a.course.Zone()).Format("2 Jan 2006, 15:04:05 MST")
}

func added(minutes int) (time.Duration, error) {
	if minutes < 1 || minutes > MaxAdded {
		return 0, invalid("Give from 1 to %d minutes.", MaxAdded)
	}
	return time.Duration(minutes) * time.Minute, nil
}

var errNotRunning = conflict("This student's exam has ended. Reopen it first.")

// AddTime gives a student who is in mid-exam more minutes, past the closing time too.
func (h *Hall) AddTime(ctx context.Context, who account.Person, id, personID int64, minutes int) error {
	return h.act(ctx, who, id, personID, "exam_time", func(a action) (string, error) {
		more, err := added(minutes)
		if err != nil {
			return "", err
		}
		if !a.sitting.Running() {
			return "", errNotRunning
		}
		end := a.sitting.Ends.Add(more)
		return fmt.Sprintf("Added %s in %q, moving the end from %s to %s.", Span(more), a.exam.Title, a.time(a.sitting.Ends), a.time(end)), a.runUntil(ctx, end)
	})
}

// AddTimeForAll gives more minutes to all who are in mid-exam. With reopen, those whose time ran
// out in the last hour get them too, from now. It returns the students who got them.
func (h *Hall) AddTimeForAll(ctx context.Context, who account.Person, id int64, minutes int, reopen bool) (people []int64, err error) {
	defer h.submissions.Wake()
	err = h.act(ctx, who, id, 0, "exam_time", func(a action) (string, error) {
		more, err := added(minutes)
		if err != nil {
			return "", err
		}
		rows, err := a.write.ListSittings(ctx, id)
		if err != nil {
			return "", err
		}
		reopened := 0
		for _, a.row = range rows {
			a.sitting = sittingOf(a.row, a.now)
			end := a.sitting.Ends.Add(more)
			if !a.sitting.Running() {
				if !reopen || a.sitting.Ending != TimeUp || a.now.Sub(a.sitting.Ends) > recently || a.checkReopen(ctx) != nil {
					continue
				}
				end, reopened = a.now.Add(more), reopened+1
			}
			if err := a.runUntil(ctx, end); err != nil {
				return "", err
			}
			// A student's own log, and their export, should explain their end.
			detail := fmt.Sprintf("Added %s for all in %q, moving the end from %s to %s.", Span(more), a.exam.Title, a.time(a.sitting.Ends), a.time(end))
			if err := h.record(ctx, a.tx, who, a.course.ID, a.row.PersonID, "exam_time", detail); err != nil {
				return "", err
			}
			people = append(people, a.row.PersonID)
		}
		if len(people) == 0 {
			return "", conflict("Nobody is in mid-exam, so no time was added.")
		}
		return fmt.Sprintf("Added %s in %q for all: %d in mid-exam, and %d whose time had run out.", Span(more), a.exam.Title, len(people)-reopened, reopened), nil
	})
	return people, err
}

func (a action) checkReopen(ctx context.Context) error {
	if !a.exam.Published {
		return conflict("The exam is not published. Publish it first.")
	}
	return checkFree(ctx, a.write, a.row.PersonID, a.row.ID, a.now)
}

// Reopen lets a student whose exam has ended work on for so many minutes from now. What was collected stays.
func (h *Hall) Reopen(ctx context.Context, who account.Person, id, personID int64, minutes int) error {
	defer h.submissions.Wake()
	return h.act(ctx, who, id, personID, "exam_reopen", func(a action) (string, error) {
		more, err := added(minutes)
		if err != nil {
			return "", err
		}
		if a.sitting.Running() {
			return "", conflict("This student's exam is still running. Add time to it instead.")
		}
		if err := a.checkReopen(ctx); err != nil {
			return "", err
		}
		end := a.now.Add(more)
		return fmt.Sprintf("Reopened %q for %s, until %s. It had ended on %s.", a.exam.Title, Span(more), a.time(end), a.time(a.sitting.Ends)), a.runUntil(ctx, end)
	})
}

// Move puts every browser out of a student's sitting, so that the next to join has it. The clock runs on.
func (h *Hall) Move(ctx context.Context, who account.Person, id, personID int64) error {
	return h.act(ctx, who, id, personID, "exam_move", func(a action) (string, error) {
		if !a.sitting.Running() {
			return "", errNotRunning
		}
		return fmt.Sprintf("Let the student move to another computer in %q, from the one at %s.", a.exam.Title, a.sitting.Address), a.write.DeleteSeats(ctx, a.row.ID)
	})
}

// Stop ends a student's sitting now, and collects their drafts.
func (h *Hall) Stop(ctx context.Context, who account.Person, id, personID int64) error {
	defer h.submissions.Wake()
	return h.act(ctx, who, id, personID, "exam_stop", func(a action) (string, error) {
		if !a.sitting.Running() {
			return "", conflict("This student's exam has already ended.")
		}
		return fmt.Sprintf("Ended %q with %s left.", a.exam.Title, Span(a.sitting.Ends.Sub(a.now))), h.end(ctx, a.tx, a.row, Stopped)
	})
}

// Announce tells all who sit the exam, now or later. The same text twice in a row is said once.
func (h *Hall) Announce(ctx context.Context, who account.Person, id int64, body string) error {
	body = strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n"))
	return h.act(ctx, who, id, 0, "exam_announcement", func(a action) (string, error) {
		unprintable := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
		if body == "" || !utf8.ValidString(body) || utf8.RuneCountInString(body) > MaxAnnouncement || strings.ContainsFunc(body, unprintable) {
			return "", invalid("Write an announcement of at most %d characters.", MaxAnnouncement)
		}
		earlier, err := a.write.ListAnnouncements(ctx, id)
		if err != nil || len(earlier) > 0 && earlier[len(earlier)-1].Body == body && a.now.Sub(time.UnixMilli(earlier[len(earlier)-1].CreatedAt)) < time.Minute {
			return "", err
		}
		if len(earlier) >= maxAnnouncements {
			return "", classroom.Errorf(classroom.Conflict, "An exam has %d announcements at most.", maxAnnouncements)
		}
		err = a.write.CreateAnnouncement(ctx, query.CreateAnnouncementParams{AssignmentID: id, Body: body, Now: a.now.UnixMilli()})
		return fmt.Sprintf("Announced in %q: %s", a.exam.Title, body), err
	})
}

// Span writes a length of time in its two largest units, as in "1 hour 30 minutes".
func Span(d time.Duration) string {
	d = max(0, d).Round(time.Second)
	var parts []string
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"day", 24 * time.Hour}, {"hour", time.Hour}, {"minute", time.Minute}, {"second", time.Second}} {
		n := d / unit.length
		if d -= n * unit.length; n == 1 {
			parts = append(parts, "1 "+unit.name)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %ss", int64(n), unit.name))
		}
	}
	if len(parts) == 0 {
		return "0 seconds"
	}
	return strings.Join(parts[:min(len(parts), 2)], " ")
}
