package main

import (
	"context"
	"fmt"

	"sparkler/classroom/db"
)

var _ = register("restore", "Verify a backup and restore it into an empty folder.", &restoreCmd{})

type restoreCmd struct {
	File string `arg:"" help:"The backup."`
	Data string `default:"./data" placeholder:"DIR" help:"The empty or missing folder to fill (default: ${default})."`
}

func (c *restoreCmd) Run(ctx context.Context) error {
	m, err := db.Restore(ctx, c.File, c.Data)
	if err == nil {
		fmt.Printf("Verified and restored the backup of %s into %s (%s).\n", m.Created.Local().Format("2 Jan 2006 15:04 MST"), c.Data, describeBackup(m))
	}
	return err
}
