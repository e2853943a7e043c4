// Package page is what every page shares: the frame around it, the parts of the
// design system, and the handling of forms. What a page says is left to package
// pages and its sub-packages.
package page

import (
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/grader"
	"sparkler/web/door"
)

// Head names a page.
type Head struct {
	Title string
	// Section is the path of the navigation's entry that the page belongs to.
	Section string
	// Script is the page's own module, if it has one.
	Script string
	// Wide gives a Column the whole window.
	Wide bool
}

// Frame is what surrounds every page. The zero Frame is a stranger's.
type Frame struct {
	Person  account.Person
	Courses []course.Course
	// Course is the one that the page is about.
	Course    course.Course
	Languages []grader.Language
	// done is what the form that led here reported.
	done string
}

// Framer makes frames.
type Framer struct {
	Courses *course.Catalog
	Grader  *grader.Grader
}

// Frame returns the caller's frame in one of their courses, or their first when
// courseID is 0. It checks no rights.
func (m Framer) Frame(c echo.Context, courseID int64) (Frame, error) {
	f := Frame{Person: door.Person(c), Languages: m.Grader.Languages(), done: takeDone(c)}
	var err error
	f.Courses, err = m.Courses.Courses(c.Request().Context(), f.Person)
	if i := slices.IndexFunc(f.Courses, func(in course.Course) bool { return courseID == 0 || in.ID == courseID }); i >= 0 {
		f.Course = f.Courses[i]
	}
	return f, err
}

// Link returns an address in the frame's course. Its query is given as names and values.
func (f Frame) Link(path string, query ...string) string {
	if len(f.Courses) > 0 && f.Course.ID != f.Courses[0].ID {
		return In(f.Course.ID, path, query...)
	}
	return In(0, path, query...)
}

// In is Link for a handler that has no frame. A courseID of 0 is the caller's first.
func In(courseID int64, path string, query ...string) string {
	values := url.Values{}
	if courseID != 0 {
		values.Set("course", Number(courseID))
	}
	for pair := range slices.Chunk(query, 2) {
		values.Set(pair[0], pair[1])
	}
	return (&url.URL{Path: path, RawQuery: values.Encode()}).String()
}

// maxInMenu is the most courses in the masthead's menu.
const maxInMenu = 8

func (f Frame) newestCourses() []course.Course {
	newest := slices.Clone(f.Courses[max(0, len(f.Courses)-maxInMenu):])
	slices.Reverse(newest)
	return newest
}

// ExerciseLink leads to an exercise's workspace.
func (f Frame) ExerciseLink(e course.Entry) string { return f.Link("/exercises/" + e.Slug) }

// Language describes the language with an id.
func (f Frame) Language(id string) grader.Language {
	if i := slices.IndexFunc(f.Languages, func(l grader.Language) bool { return l.ID == id }); i >= 0 {
		return f.Languages[i]
	}
	return grader.Language{ID: id, Name: id}
}
