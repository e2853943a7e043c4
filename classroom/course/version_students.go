package course

import (
	"cmp"
	"context"

	"sparkler/exercises"
)

// StudentsVersion is Version without the solution and the hidden tests. It checks nobody's right to it.
func (c *Catalog) StudentsVersion(ctx context.Context, id int64) (*exercises.Exercise, error) {
	whole, err := c.Version(ctx, id)
	if err != nil {
		return nil, err
	}
	content := forStudent(whole)
	content.SourceLimit = cmp.Or(content.SourceLimit, c.SourceLimit)
	return content, nil
}
