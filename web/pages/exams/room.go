package exams

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/exam"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// roomView is an exam on the invigilators' pages.
type roomView struct {
	exam.Room
	frame page.Frame
	// only and search narrow the list of students.
	only   exam.State
	search string
	// typed is a form that is shown again.
	typed url.Values
	// address is the invigilator's own, as the server sees it.
	address string
}

// states are in the order of the page's figures.
var states = []exam.State{exam.NotStarted, exam.Working, exam.Dropped, exam.Finished}

var looks = map[exam.State]struct{ label, tone string }{
	exam.NotStarted: {"Not started", "plain"},
	exam.Working:    {"Working", "info"},
	exam.Dropped:    {"Dropped off", "bad"},
	exam.Finished:   {"Finished", "good"},
}

func (s site) inRoom(handle func(echo.Context, roomView) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := door.PathID(c, "id")
		if err != nil {
			return err
		}
		v := roomView{only: exam.State(c.QueryParam("state")), search: strings.TrimSpace(c.QueryParam("q")), address: door.Computer(c).Address.String()}
		if !slices.Contains(states, v.only) {
			v.only = ""
		}
		if v.Room, err = s.hall.Room(c.Request().Context(), door.Person(c), id); err != nil {
			return err
		}
		if v.frame, err = s.framer.Frame(c, v.CourseID); err != nil {
			return err
		}
		return handle(c, v)
	}
}

func (s site) showRoom(c echo.Context, v roomView) error {
	return page.Render(c, http.StatusOK, roomPage(v, ""))
}

// actOnRoom takes the page's forms at its own address, so that a refused one still refreshes.
func (s site) actOnRoom(c echo.Context, v roomView) (err error) {
	if v.typed, err = page.Form(c); err != nil {
		return err
	}
	var report string
	switch v.typed.Get("do") {
	case "announce":
		report = "Announced. Students who are working see it within a few seconds."
		err = s.hall.Announce(c.Request().Context(), v.frame.Person, v.ID, v.typed.Get("body"))
	case "time":
		report, err = s.addForAll(c, v)
	case "accept":
		var n int
		n, err = s.hall.AcceptAll(c.Request().Context(), v.frame.Person, v.ID)
		report = "Accepted " + page.Count(n, "set") + " of late edits. They are being graded, and count if they are better."
	default:
		err = errNoAction
	}
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return roomPage(v, problem) })
	}
	return page.Done(c, roomAddress(v.ID), report)
}

func (s site) addForAll(c echo.Context, v roomView) (string, error) {
	minutes, err := whole(v.typed, "minutes", "The minutes")
	if err != nil {
		return "", err
	}
	people, err := s.hall.AddTimeForAll(c.Request().Context(), v.frame.Person, v.ID, minutes, v.typed.Has("reopen"))
	for _, id := range people {
		door.CloseEndedSockets(c, id)
	}
	return fmt.Sprintf("Added %s for %s.", page.Count(minutes, "minute"), page.Count(len(people), "student")), err
}

func (v roomView) count(state exam.State) (n int) {
	for _, c := range v.Candidates {
		if c.State == state {
			n++
		}
	}
	return n
}

// withLate counts the students whose late edits wait for a decision.
func (v roomView) withLate() (n int) {
	for _, c := range v.Candidates {
		if c.Late > 0 {
			n++
		}
	}
	return n
}

// listed has those who need an invigilator first, and is otherwise by name.
func (v roomView) listed() []exam.Candidate {
	list := slices.DeleteFunc(slices.Clone(v.Candidates), func(c exam.Candidate) bool {
		return v.only != "" && c.State != v.only || !strings.Contains(strings.ToLower(withLogin(c.Name, c.Login)), strings.ToLower(v.search))
	})
	calm := func(c exam.Candidate) int {
		if c.State == exam.Dropped || c.Barred.IsValid() || c.Late > 0 {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(list, func(a, b exam.Candidate) int { return cmp.Compare(calm(a), calm(b)) })
	return list
}

// link leads to the page narrowed to a state, or to all for none.
func (v roomView) link(state exam.State) string {
	var query []string
	if state != "" {
		query = append(query, "state", string(state))
	}
	if v.search != "" {
		query = append(query, "q", v.search)
	}
	return page.In(0, roomAddress(v.ID), query...)
}

// toggle leads to a state, or back to all if that is the one shown.
func (v roomView) toggle(state exam.State) string {
	if state == v.only {
		return v.link("")
	}
	return v.link(state)
}

func (v roomView) time(t time.Time) string { return clockTime(t, v.Now, v.Course.Zone()) }

// left is in whole minutes until the last, since the page is a few seconds old.
func (v roomView) left(c exam.Candidate) string {
	left := c.Sitting.Ends.Sub(v.Now)
	if left < time.Minute {
		return "under a minute left"
	}
	return exam.Span(left.Truncate(time.Minute)) + " left"
}

// remark says more of a student's state.
func (v roomView) remark(c exam.Candidate) string {
	switch {
	case c.State == exam.Finished:
		return map[exam.Ending]string{exam.TimeUp: "Time ran out", exam.HandedIn: "Handed in", exam.Stopped: "Ended by an invigilator"}[c.Sitting.Ending]
	case c.Moving:
		return "Moved, and has yet to join again"
	case c.State == exam.Dropped && c.Heard.IsZero():
		return "Not heard from since the server started"
	case c.State == exam.Dropped:
		return "Last heard from at " + v.time(c.Heard)
	case c.State == exam.NotStarted && c.Terms.Closed(v.Now):
		return "Closed for them"
	}
	return ""
}
