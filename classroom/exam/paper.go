package exam

import (
	"context"
	"crypto/subtle"
	"database/sql"
	"errors"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/exam/internal/query"
)

const (
	// A student may try 10 wrong room passwords at once, and then one in 10 seconds.
	guessBurst, guessEvery = 10, 10 * time.Second
	// maxSeats bounds the browsers in one sitting. One more takes the place of the first.
	maxSeats = 10
)

// Paper is an exam as one student may see it from one computer.
type Paper struct {
	ID     int64
	Title  string
	Course course.Course
	Terms  assignment.Terms
	// Count and Points are of all its exercises.
	Count  int
	Points float64
	// Exercises are empty before the start, and on a computer that is kept out.
	Exercises                 []assignment.Item
	NeedsPassword, OneSession bool
	Clock
}

// Clock is what a student's pages keep asking for.
type Clock struct {
	Now     time.Time
	Sitting Sitting
	// Bar is what keeps the computer out, until the sitting has ended.
	Bar Bar
	// Announcements are oldest first. They are left out where Paper.Exercises are.
	Announcements []Announcement
	// Late lists what the student's browsers sent after the end.
	Late []Late
}

// Announcement is what an invigilator tells everybody.
type Announcement struct {
	ID   int64     `json:"id"`
	Body string    `json:"body"`
	At   time.Time `json:"at"`
}

// EndIfStarted returns when the student's time would run out if they started now.
func (p Paper) EndIfStarted() time.Time {
	end := p.Now.Add(p.Terms.Exam.Allowed)
	if p.Terms.Closed(end) {
		return p.Terms.Closes
	}
	return end
}

// Paper returns an exam to a student for whom it has opened. Staff get its course alone.
func (h *Hall) Paper(ctx context.Context, who account.Person, id int64, at Computer) (Paper, error) {
	p, _, err := h.paper(ctx, who, id, at)
	return p, err
}

func (h *Hall) paper(ctx context.Context, who account.Person, id int64, at Computer) (Paper, assignment.Exam, error) {
	in, err := h.courseOf(ctx, who, id)
	if err != nil || in.Role.Staff() {
		return Paper{ID: id, Course: in}, assignment.Exam{}, err
	}
	a, terms, err := h.assignments.Whole(ctx, in, id, who.ID)
	if err == nil && (a.Exam == nil || !a.Published || terms.Exam.Started.IsZero() && h.db.Now().Before(terms.Opens)) {
		err = errNoExam
	}
	if err != nil {
		return Paper{}, assignment.Exam{}, err
	}
	p := Paper{
		ID: id, Title: a.Title, Course: in, Terms: terms, Count: len(a.Exercises), Points: a.Points(),
		NeedsPassword: a.Exam.Password != "", OneSession: a.Exam.OneSession,
	}
	if p.Clock, err = h.clock(ctx, who, id, at); err != nil {
		return Paper{}, assignment.Exam{}, err
	}
	if p.Sitting.ID == 0 {
		p.Bar, err = bar(*a.Exam, at, 0, true)
	} else if p.Bar == 0 {
		p.Exercises = a.Exercises
	}
	return p, *a.Exam, err
}

// Clock returns the clock of a student who has started, and notes that their page is open.
func (h *Hall) Clock(ctx context.Context, who account.Person, id int64, at Computer) (Clock, error) {
	if who.InExam() && who.Sitting.ExamID != id {
		return Clock{}, classroom.ErrInExam
	}
	c, err := h.clock(ctx, who, id, at)
	if err == nil && c.Sitting.ID == 0 {
		err = classroom.Errorf(classroom.NotFound, "You have not started such an exam.")
	}
	return c, err
}

func (h *Hall) clock(ctx context.Context, who account.Person, id int64, at Computer) (Clock, error) {
	read, c := query.New(h.db), Clock{Now: h.db.Now()}
	row, err := findSitting(ctx, read, id, who.ID)
	if err != nil || row.ID == 0 {
		return c, err
	}
	if c.Sitting = sittingOf(row, c.Now); c.Sitting.Running() {
		if _, c.Bar, err = h.Sitting(ctx, who.ID, at); err != nil {
			return c, err
		}
		if h.hear(row.ID, at, c.Bar); c.Bar != 0 {
			return c, nil
		}
	} else if c.Late, err = listLate(ctx, read, id, who.ID); err != nil {
		return c, err
	}
	c.Announcements, err = listAnnouncements(ctx, read, id)
	return c, err
}

func listAnnouncements(ctx context.Context, read *query.Queries, id int64) ([]Announcement, error) {
	rows, err := read.ListAnnouncements(ctx, id)
	list := make([]Announcement, len(rows))
	for i, row := range rows {
		list[i] = Announcement{row.ID, row.Body, time.UnixMilli(row.CreatedAt).UTC()}
	}
	return list, err
}

// Holding returns the exam that an exercise is in, if it has opened for who, or else 0.
// It is for leading a link to an exercise that cannot be reached yet.
func (h *Hall) Holding(ctx context.Context, who account.Person, courseID int64, slug string) (int64, error) {
	id, err := query.New(h.db).FindHolding(ctx, query.FindHoldingParams{Viewer: who.ID, CourseID: courseID, Slug: slug})
	if err == nil {
		_, err = h.Paper(ctx, who, id, Computer{})
	}
	if errors.Is(err, sql.ErrNoRows) || errors.Is(err, errNoExam) {
		return 0, nil
	}
	return id, err
}

// Enter starts a student's clock, unless it is running, and lets a computer into
// the sitting. Doing it again from the same computer changes nothing.
func (h *Hall) Enter(ctx context.Context, who account.Person, id int64, at Computer, password string) error {
	p, rules, err := h.paper(ctx, who, id, at)
	switch {
	case err != nil:
		return err
	case p.Course.Role.Staff():
		return classroom.Errorf(classroom.Forbidden, "Staff do not sit exams. Open its exercises to try them.")
	case p.Sitting.Ending != "":
		return errEnded
	case p.Sitting.Running() && p.Bar == 0:
		return nil
	case p.Sitting.ID == 0 && p.Terms.Closed(p.Now):
		return conflict("This exam closed on %s. Ask your teacher if you should still sit it.", assignment.FormatTime(p.Terms.Closes, p.Terms.Zone))
	case p.Bar == Outside || p.Bar == Second:
		return p.Bar.Err(at)
	case at.Token == "":
		return invalid("This browser sent no cookie for the exam. Allow cookies, and reload the page.")
	}
	if err := h.checkPassword(who, rules.Password, password); err != nil {
		return err
	}
	return h.db.Write(ctx, func(tx *db.Tx) error {
		write := query.New(tx)
		row, err := findSitting(ctx, write, id, who.ID)
		if err == nil && row.ID == 0 {
			if err = checkFree(ctx, write, who.ID, 0, p.Now); err == nil {
				row, err = write.CreateSitting(ctx, query.CreateSittingParams{
					AssignmentID: id, PersonID: who.ID, StartedAt: p.Now.UnixMilli(), EndsAt: p.EndIfStarted().UnixMilli(),
				})
			}
		}
		if err != nil {
			return err
		}
		return seat(ctx, write, row.ID, rules, at)
	})
}

var (
	errEnded = conflict("Your exam has ended. Only an invigilator can reopen it.")
	errBusy  = conflict("Another exam is still running for this student. It has to end first.")
)

// checkFree refuses a person who is in the middle of any sitting but one.
func checkFree(ctx context.Context, read *query.Queries, personID, butID int64, now time.Time) error {
	busy, err := read.IsBusy(ctx, query.IsBusyParams{PersonID: personID, ButID: butID, EndedBy: endedBy(now)})
	if err == nil && busy {
		return errBusy
	}
	return err
}

// checkPassword ignores case and the spaces around it, since it is read out or copied from a board.
func (h *Hall) checkPassword(who account.Person, want, got string) error {
	if want == "" {
		return nil
	}
	guesser := who.Owner()
	if err := h.guesses.Take(guesser); err != nil {
		return err
	}
	fold := func(text string) []byte { return account.HashToken(strings.ToLower(strings.TrimSpace(text))) }
	if subtle.ConstantTimeCompare(fold(want), fold(got)) == 0 {
		return invalid("That is not the room password. An invigilator gives it out.")
	}
	h.guesses.Refund(guesser)
	return nil
}

// seat lets a browser in. Writes take turns, so two at once cannot both take a single session.
func seat(ctx context.Context, write *query.Queries, sittingID int64, rules assignment.Exam, at Computer) error {
	hash := account.HashToken(at.Token)
	others, err := write.CountOtherSeats(ctx, query.CountOtherSeatsParams{SittingID: sittingID, TokenHash: hash})
	if err != nil {
		return err
	}
	if rules.OneSession && others > 0 {
		return Second.Err(at)
	}
	return errors.Join(
		write.CreateSeat(ctx, query.CreateSeatParams{SittingID: sittingID, TokenHash: hash}),
		write.TrimSeats(ctx, query.TrimSeatsParams{SittingID: sittingID, Most: maxSeats}),
		write.SetAddress(ctx, query.SetAddressParams{ID: sittingID, Address: at.Address.String()}),
	)
}

// HandIn ends a student's sitting before its time, and collects their drafts.
func (h *Hall) HandIn(ctx context.Context, who account.Person, id int64) error {
	if who.InExam() && who.Sitting.ExamID != id {
		return classroom.ErrInExam
	}
	defer h.submissions.Wake()
	return h.db.Write(ctx, func(tx *db.Tx) error {
		row, err := findSitting(ctx, query.New(tx), id, who.ID)
		switch {
		case err != nil:
			return err
		case row.ID == 0:
			return classroom.Errorf(classroom.NotFound, "You have not started such an exam.")
		case !sittingOf(row, h.db.Now()).Running():
			return nil
		case who.Sitting.ID != row.ID:
			return classroom.ErrInExam
		}
		return h.end(ctx, tx, row, HandedIn)
	})
}
