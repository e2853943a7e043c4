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

// health is well while a sandbox exists or one can be started. A busy server is a healthy one.
func (h handlers) health(c echo.Context) error {
	if stats := h.Pool.Stats(); stats.Ready+stats.InUse == 0 {
		ctx, cancel := context.WithTimeout(c.Request().Context(), vmm.Scale(healthPatience))
		defer cancel()
		lease, err := h.Pool.Take(ctx, pool.Request{Owner: "health", Priority: pool.Batch})
		if err != nil {
			return c.JSON(http.StatusServiceUnavailable, map[string]string{"status": "unavailable"})
		}
		lease.Release()
	}
	return c.JSON(http.StatusOK, map[string]string{"status": "ok"})
}
