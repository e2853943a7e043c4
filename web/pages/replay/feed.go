package replay

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/draft"
	"sparkler/classroom/replay"
	"sparkler/web/door"
)

type feed struct {
	replays *replay.Store
	address func(echo.Context) (draft.Address, error)
}

// FeedUnder returns the routes that bring the history of the drafts below a path, whose requests address reads.
func FeedUnder(path string, replays *replay.Store, address func(echo.Context) (draft.Address, error)) []door.Route {
	f := feed{replays, address}
	return []door.Route{
		{Method: http.MethodGet, Path: "/api" + path + "/replay", Access: door.SignedIn, Handler: f.outline},
		{Method: http.MethodGet, Path: "/api" + path + "/replay/edits", Access: door.SignedIn, Handler: f.edits},
	}
}

func (f feed) outline(c echo.Context) error {
	at, err := f.address(c)
	if err != nil {
		return err
	}
	outline, err := f.replays.Outline(c.Request().Context(), door.Person(c), at)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, outline)
}

func (f feed) edits(c echo.Context) error {
	at, err := f.address(c)
	if err != nil {
		return err
	}
	var after int64
	if echo.QueryParamsBinder(c).MustInt64("after", &after).BindError() != nil {
		return classroom.Errorf(classroom.Invalid, `"after" must be a version's number.`)
	}
	edits, err := f.replays.Edits(c.Request().Context(), door.Person(c), at, c.QueryParam("draft"), after)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"edits": edits})
}

func (f feed) submitted(c echo.Context) error {
	at, err := f.address(c)
	if err != nil {
		return err
	}
	id, err := door.PathID(c, "submission")
	if err != nil {
		return err
	}
	files, err := f.replays.Submitted(c.Request().Context(), door.Person(c), at, id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"files": files})
}

func (f feed) starter(c echo.Context) error {
	at, err := f.address(c)
	if err != nil {
		return err
	}
	files, err := f.replays.Starter(c.Request().Context(), door.Person(c), at)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"files": files})
}
