package assignments

import (
	"net/url"
	"strconv"

	"sparkler/classroom/assignment"
)

func setExamFields(v url.Values, e *assignment.Exam) {
	if e == nil {
		return
	}
	v.Set("exam", "on")
	v.Set("minutes", strconv.Itoa(e.Minutes))
	v.Set("room_password", e.Password)
	v.Set("networks", e.Networks)
	if e.OneSession {
		v.Set("one_session", "on")
	}
}

// exam returns nil unless its box is ticked.
func (f form) exam() (*assignment.Exam, error) {
	if !f.Has("exam") {
		return nil, nil
	}
	minutes, err := whole(f.Get("minutes"), "The exam's time limit")
	return &assignment.Exam{Minutes: minutes, Password: f.Get("room_password"), Networks: f.Get("networks"), OneSession: f.Has("one_session")}, err
}

func required(is bool) string {
	if is {
		return "Required"
	}
	return "Not required"
}
