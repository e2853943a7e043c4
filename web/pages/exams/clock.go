package exams

import (
	"github.com/labstack/echo/v4"

	"sparkler/classroom/exam"
	"sparkler/web/door"
)

// clockState is an exam.Clock as scripts read it. Times are in milliseconds since the Unix epoch.
type clockState struct {
	Now           int64               `json:"now"`
	Ends          int64               `json:"ends"`
	Ending        exam.Ending         `json:"ending"`
	Bar           exam.Bar            `json:"bar"`
	Announcements []exam.Announcement `json:"announcements"`
	Late          []exam.Decision     `json:"late"`
}

func stateOf(c exam.Clock) clockState {
	s := clockState{
		Now: c.Now.UnixMilli(), Ends: c.Sitting.Ends.UnixMilli(), Ending: c.Sitting.Ending, Bar: c.Bar,
		Announcements: append([]exam.Announcement{}, c.Announcements...), Late: []exam.Decision{},
	}
	for _, late := range c.Late {
		s.Late = append(s.Late, late.Decision)
	}
	return s
}

func (s site) clock(c echo.Context) (none clockState, err error) {
	id, err := door.PathID(c, "id")
	if err != nil {
		return none, err
	}
	clock, err := s.hall.Clock(c.Request().Context(), door.Person(c), id, door.Computer(c))
	if err != nil {
		return none, err
	}
	return stateOf(clock), nil
}

type keptWork struct {
	Version int64 `json:"version"`
}

func (s site) keepApart(c echo.Context, read door.Body[exam.Unsent]) (none keptWork, err error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return none, err
	}
	unsent, err := read()
	if err != nil {
		return none, err
	}
	version, err := s.hall.KeepApart(c.Request().Context(), door.Person(c), courseID, c.Param("id"), door.Computer(c), unsent)
	if err != nil {
		return none, err
	}
	return keptWork{version}, nil
}
