package playground

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/exercises"
)

// WriteZip streams a folder for each of who's projects. After an error the zip
// lacks its directory, so that a part cannot be taken for the whole.
func (s *Store) WriteZip(ctx context.Context, who account.Person, w io.Writer) error {
	projects, err := s.List(ctx, who)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	for _, p := range projects {
		files, err := s.awaitFiles(ctx, who, p.ID)
		if err != nil {
			return err
		}
		for _, f := range files {
			entry, err := archive.CreateHeader(&zip.FileHeader{Name: p.folder() + "/" + f.Name, Method: zip.Deflate, Modified: p.EditedAt})
			if err == nil {
				_, err = io.WriteString(entry, f.Content)
			}
			if err != nil {
				return err
			}
		}
	}
	return archive.Close()
}

// awaitFiles waits out the limit on reading, which a download cannot report half-way.
func (s *Store) awaitFiles(ctx context.Context, who account.Person, id int64) ([]exercises.File, error) {
	for {
		files, err := s.drafts.ProjectFiles(ctx, who.Owner(), who.ID, id)
		refusal, ok := errors.AsType[*classroom.Error](err)
		if !ok || refusal.Code != classroom.Throttled {
			return files, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(refusal.RetryAfter):
		}
	}
}

// folder is a name that every system takes, and that no other project has.
func (p Project) folder() string {
	words := strings.FieldsFunc(p.Name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	return strings.TrimSuffix(fmt.Sprintf("%d-%.50s", p.ID, strings.Join(words, "-")), "-")
}
