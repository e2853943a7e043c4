package main

import (
	"context"
	"fmt"
	"time"

	"sparkler/classroom/db"
)

var _ = register("backup", "Write everything that the server stores to one file, also while it runs.", &backupCmd{})

type backupCmd struct {
	File string `arg:"" help:"The file to write."`
	Data string `default:"./data" placeholder:"DIR" help:"The server's data folder (default: ${default})."`
}

func (c *backupCmd) Run(ctx context.Context) error {
	m, err := db.Backup(ctx, c.Data, c.File, time.Now())
	if err == nil {
		fmt.Printf("Wrote %s (%s).\n", c.File, describeBackup(m))
	}
	return err
}

func describeBackup(m db.Manifest) string {
	return fmt.Sprintf("courses: %d, people: %d, submissions: %d", m.Courses, m.People, m.Submissions)
}
