package playground

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"strings"
	"unicode"

	"sparkler/classroom/account"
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
		files, err := s.drafts.ProjectFiles(ctx, who.Owner(), who.ID, p.ID)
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

// folder is a name that every system takes, and that no other project has.
func (p Project) folder() string {
	words := strings.FieldsFunc(p.Name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	return strings.TrimSuffix(fmt.Sprintf("%d-%.50s", p.ID, strings.Join(words, "-")), "-")
}
