package replay

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/draft"
	"sparkler/classroom/replay"
	"sparkler/exercises"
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
		{Method: http.MethodGet, Path: "/api" + path + "/replay", Access: door.SignedIn, JSON: door.Gives(f.outline)},
		{Method: http.MethodGet, Path: "/api" + path + "/replay/edits", Access: door.SignedIn, JSON: door.Gives(f.edits)},
	}
}

func (f feed) outline(c echo.Context) (none replay.Outline, err error) {
	at, err := f.address(c)
	if err != nil {
		return none, err
	}
	return f.replays.Outline(c.Request().Context(), door.Person(c), at)
}

type editList struct {
	Edits []replay.Edit `json:"edits"`
}

func (f feed) edits(c echo.Context) (none editList, err error) {
	at, err := f.address(c)
	if err != nil {
		return none, err
	}
	var after int64
	if echo.QueryParamsBinder(c).MustInt64("after", &after).BindError() != nil {
		return none, classroom.Errorf(classroom.Invalid, `"after" must be a version's number.`)
	}
	edits, err := f.replays.Edits(c.Request().Context(), door.Person(c), at, c.QueryParam("draft"), after)
	if err != nil {
		return none, err
	}
	return editList{edits}, nil
}

type fileList struct {
	Files []exercises.File `json:"files"`
}

func (f feed) submitted(c echo.Context) (none fileList, err error) {
	at, err := f.address(c)
	if err != nil {
		return none, err
	}
	id, err := door.PathID(c, "submission")
	if err != nil {
		return none, err
	}
	files, err := f.replays.Submitted(c.Request().Context(), door.Person(c), at, id)
	if err != nil {
		return none, err
	}
	return fileList{files}, nil
}

func (f feed) starter(c echo.Context) (none fileList, err error) {
	at, err := f.address(c)
	if err != nil {
		return none, err
	}
	files, err := f.replays.Starter(c.Request().Context(), door.Person(c), at)
	if err != nil {
		return none, err
	}
	return fileList{files}, nil
}
