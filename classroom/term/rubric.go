package term

import (
	"context"

	"sparkler/classroom/term/internal/query"
)

// copyRubric gives an exercise its original's rubric, unreleased, and saved comments.
func (c copier) copyRubric(ctx context.Context, id, oldID int64) error {
	both := query.CopyRubricParams{ExerciseID: id, OldID: oldID}
	if err := c.q.CopyRubric(ctx, both); err != nil {
		return err
	}
	if err := c.q.CopyRubricItems(ctx, query.CopyRubricItemsParams(both)); err != nil {
		return err
	}
	return c.q.CopySavedComments(ctx, query.CopySavedCommentsParams(both))
}
