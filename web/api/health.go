package api

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// healthPatience bounds the wait for a sandbox to start.
const healthPatience = 5 * time.Second

type health struct {
	Status string `json:"status"`
}

func (h health) HTTPStatus() int {
	if h.Status == "unavailable" || h.Status == "stopping" {
		return http.StatusServiceUnavailable
	}
	return http.StatusOK
}

// health is well while a sandbox exists or one can be started. A busy server
// is a healthy one, and so is one with a full disk: it still runs code and shows what is stored.
func (h handlers) health(c echo.Context) (health, error) {
	select {
	case <-h.Stopping:
		return health{"stopping"}, nil
	default:
	}
	// Without workers it stays in service, or the saving of work would stop too.
	noWorkers := h.Workers != nil && !h.Workers.HasStandby() && !h.Workers.AnyReady()
	if !noWorkers && !h.runsCode(c.Request().Context()) {
		return health{"unavailable"}, nil
	}
	if disk, err := h.DB.Disk(); err == nil && disk.Full {
		return health{"disk_full"}, nil
	}
	if noWorkers {
		return health{"no_workers"}, nil
	}
	return health{"ok"}, nil
}

// runsCode takes a worker's word for it: asking one for a sandbox would mean waiting in its line.
func (h handlers) runsCode(ctx context.Context) bool {
	stats := h.Pool.Stats()
	if h.Workers != nil {
		if !h.Workers.HasStandby() || h.Workers.AnyReady() {
			return true
		}
		stats = h.Workers.StandbyStats()
	}
	if stats.Ready+stats.InUse > 0 {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, vmm.Scale(healthPatience))
	defer cancel()
	lease, err := h.Pool.Take(ctx, pool.Request{Owner: "health", Priority: pool.Batch})
	if err == nil {
		lease.Release()
	}
	return err == nil
}
