// Package assignment keeps a course's assignments, and works out the terms on
// which each student does each exercise: dates, attempts, what is shown when,
// and the one rule that turns submissions into a grade. Grades are derived when
// read, so changing a date rewrites nothing. Taking submissions is left to
// package submission.
package assignment

import (
	"math"

	"sparkler/classroom/course"
	"sparkler/classroom/db"
)

// Counts says which of a student's submissions gives the grade.
type Counts string

// The ways to count.
const (
	Best   Counts = "best"
	Latest Counts = "latest"
)

// Release says when students are shown something, each by their own dates.
type Release string

// The times of release.
const (
	AtOnce     Release = "at_once"
	AfterDue   Release = "after_due"
	AfterClose Release = "after_close"
	Never      Release = "never"
)

// Rules are what an assignment asks of each of its exercises.
type Rules struct {
	Dates
	// LatePenalty is the percentage of the score that is lost for each late day.
	LatePenalty float64
	// MaxAttempts is for each exercise, and 0 for no limit.
	MaxAttempts               int
	Counts                    Counts
	ShowHidden, ShowSolutions Release
}

// Assignment is a list of exercises with their rules.
type Assignment struct {
	ID, CourseID int64
	Title        string
	Published    bool
	Rules
	// Exercises are in the order in which students see them.
	Exercises []Item
	// Sections holds the sections that have dates of their own.
	Sections []SectionDates
	// Exam is nil unless the assignment is one.
	Exam *Exam
}

// Item is an exercise in an assignment.
type Item struct {
	course.Entry
	// Points is what a score of 100 is worth.
	Points float64
	// Listed is false once the exercise is withdrawn from the course.
	Listed bool
}

// Earned returns what a score earns of an exercise's points. It has two decimals, so that totals add up as shown.
func Earned(score, points float64) float64 { return math.Round(score*points/100*100) / 100 }

// Points adds up the points of the exercises.
func (a Assignment) Points() (sum float64) {
	for _, item := range a.Exercises {
		sum += item.Points
	}
	return sum
}

// SectionDates are one section's dates. A zero time leaves the assignment's own in force.
type SectionDates struct {
	SectionID int64
	Name      string
	Dates
}

// Store keeps the assignments of one database. It has no state of its own.
type Store struct {
	db      *db.DB
	courses *course.Catalog
}

// New returns the store of d.
func New(d *db.DB, courses *course.Catalog) *Store { return &Store{db: d, courses: courses} }
