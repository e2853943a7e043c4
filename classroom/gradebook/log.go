package gradebook

import (
	"context"

	"sparkler/classroom/account"
	"sparkler/classroom/audit"
)

// Log returns a page of a course's audit log, and refuses anybody but its staff.
func (b *Book) Log(ctx context.Context, who account.Person, f audit.Filter) ([]audit.Entry, error) {
	in, err := b.courses.AsStaff(ctx, who, f.CourseID)
	if err != nil {
		return nil, err
	}
	f.CourseID = in.ID
	return audit.List(ctx, b.db, who, f)
}
