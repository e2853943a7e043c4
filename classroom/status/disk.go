package status

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"sparkler/classroom/db"
)

const lookEvery = time.Second

// WatchDisk logs when the disk runs low, fills, and has room again, until stop is called.
func WatchDisk(d *db.DB, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() {
		var warned, full bool
		for {
			disk, err := d.Disk()
			if err == nil {
				log := log.With("folder", d.Dir(), "free_mb", disk.Free>>20)
				switch {
				case disk.Full && !full:
					log.Error("the disk is full, so new work is refused until there is room")
				case !disk.Full && full:
					log.Info("the disk has room again")
				case disk.Low() && !warned:
					log.Warn("the disk is nearly full")
				}
				warned, full = disk.Low(), disk.Full
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(lookEvery):
			}
		}
	})
	return func() {
		cancel()
		watching.Wait()
	}
}
