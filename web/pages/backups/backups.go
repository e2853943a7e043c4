// Package backups is the administrator's page of the server's own backups.
package backups

import (
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/backup"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

const address = "/admin/backups"

type site struct {
	shelf  *backup.Shelf
	framer page.Framer
}

// Routes returns the page and its actions.
func Routes(shelf *backup.Shelf, framer page.Framer) []door.Route {
	s := site{shelf, framer}
	return []door.Route{
		{Method: http.MethodGet, Path: address, Access: door.Admin, Handler: s.list},
		{Method: http.MethodPost, Path: address, Access: door.Admin, Handler: s.make},
		{Method: http.MethodGet, Path: address + "/:name", Access: door.Admin, Handler: s.download},
	}
}

func (s site) list(c echo.Context) error {
	status, err := s.shelf.Status(door.Person(c))
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, 0)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, listPage(f, status))
}

func (s site) make(c echo.Context) error {
	if _, err := s.shelf.Make(c.Request().Context(), door.Person(c)); err != nil {
		return err
	}
	return page.Done(c, address, "The backup is made and verified.")
}

func (s site) download(c echo.Context) error {
	file, err := s.shelf.Open(door.Person(c), c.Param("name"))
	if err != nil {
		return err
	}
	defer file.Close()
	page.Download(c, c.Param("name"), "application/zip")
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, file)
	return nil
}

func size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d KB", (bytes+1023)>>10)
	}
	return page.Tenths(float64(bytes)/(1<<20)) + " MB"
}
