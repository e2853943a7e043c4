package assignment

import (
	"context"

	"sparkler/classroom/assignment/internal/query"
	"sparkler/classroom/course"
)

// WholePlan is Plan for work that the server does by itself. It asks for no rights.
func (s *Store) WholePlan(ctx context.Context, in course.Course) (*Plan, error) {
	return load(ctx, query.New(s.db), scope{course: in})
}
