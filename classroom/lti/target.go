package lti

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/lti/internal/query"
)

// Target is what a link in an LMS opens: an exercise, an assignment or, with neither, the course.
type Target struct {
	Slug         string
	AssignmentID int64
}

// String writes the target as ParseTarget reads it.
func (t Target) String() string {
	switch {
	case t.Slug != "":
		return "exercise:" + t.Slug
	case t.AssignmentID != 0:
		return "assignment:" + strconv.FormatInt(t.AssignmentID, 10)
	}
	return "course"
}

// ParseTarget reads "exercise:SLUG" or "assignment:NUMBER". Anything else is the course.
func ParseTarget(text string) (t Target) {
	switch kind, name, _ := strings.Cut(text, ":"); kind {
	case "exercise":
		t.Slug = name
	case "assignment":
		t.AssignmentID, _ = strconv.ParseInt(name, 10, 64)
	}
	return t
}

// aim finds a target in a course, and ties the column at an address to it, if there is one.
func aim(ctx context.Context, q *query.Queries, in query.LtiContext, t Target, columnURL string) (Target, error) {
	column := query.SaveColumnParams{ContextID: in.ID, Url: columnURL}
	switch {
	case t.Slug != "":
		id, err := q.FindExercise(ctx, query.FindExerciseParams{CourseID: in.CourseID, Slug: t.Slug})
		if errors.Is(err, sql.ErrNoRows) {
			err = classroom.Errorf(classroom.NotFound, "This link is for the exercise %.80q, which the course does not have. The teacher can add it, or choose the link's content again.", t.Slug)
		}
		if err != nil {
			return t, err
		}
		column.ExerciseID = optional(id)
	case t.AssignmentID != 0:
		like, err := q.ListLikeAssignments(ctx, query.ListLikeAssignmentsParams{CourseID: in.CourseID, ID: t.AssignmentID})
		switch {
		case err != nil:
			return t, err
		case len(like) == 1:
			t.AssignmentID = like[0]
		case !slices.Contains(like, t.AssignmentID):
			return t, classroom.Errorf(classroom.NotFound, "This link is for an assignment that the course does not have. The teacher can choose the link's content again.")
		}
		column.AssignmentID = optional(t.AssignmentID)
	default:
		return Target{}, nil
	}
	if columnURL == "" || len(columnURL) > maxValue {
		return t, nil
	}
	return t, q.SaveColumn(ctx, column)
}
