package page

import (
	"context"
	"strings"
	"unicode"

	"sparkler/classroom/account"
)

// LocalPath returns next if it is an address on this server, and else the home page.
// Browsers read a backslash as a slash and skip tabs and line ends.
func LocalPath(next string) string {
	misleading := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, misleading) {
		return "/"
	}
	return next
}

// Landing returns where a new session leads: to next, unless that is "/" and its
// person has several courses. Then it is the one whose code they typed, or their list.
func (m Framer) Landing(ctx context.Context, session account.Session, next string) string {
	courses, err := m.Courses.Courses(ctx, session.Person)
	if next != "/" || err != nil || len(courses) < 2 {
		return next
	}
	for _, in := range courses {
		if in.ID == session.CourseID {
			return Frame{Courses: courses, Course: in}.Link("/")
		}
	}
	return "/courses"
}
