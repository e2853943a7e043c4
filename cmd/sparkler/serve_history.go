package main

import (
	"fmt"

	"sparkler/classroom/replay"
)

type historyFlags struct {
	KeepHistory replay.Retention `default:"365" placeholder:"DAYS" help:"How long edits and runs are kept for replay; 0 for ever. Drafts' present files and submissions stay (default: ${default})."`
}

func (f historyFlags) checkHistory() error {
	if f.KeepHistory < 0 || f.KeepHistory > replay.MaxRetention {
		return fmt.Errorf("--keep-history must be from 1 to %d days, or 0 for ever", replay.MaxRetention)
	}
	return nil
}
