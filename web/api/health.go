package api

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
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
	if stats := h.Pool.Stats(); stats.Ready+stats.InUse == 0 {
		ctx, cancel := context.WithTimeout(c.Request().Context(), vmm.Scale(healthPatience))
		defer cancel()
		lease, err := h.Pool.Take(ctx, pool.Request{Owner: "health", Priority: pool.Batch})
		if errors.Is(err, remote.ErrNoWorker) {
			// Taking the server out of service would also stop the saving of work.
			return health{"no_workers"}, nil
		}
		if err != nil {
			return health{"unavailable"}, nil
		}
		lease.Release()
	}
	if disk, err := h.DB.Disk(); err == nil && disk.Full {
		return health{"disk_full"}, nil
	}
	return health{"ok"}, nil
}
