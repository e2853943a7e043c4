package live

import (
	"context"
	"encoding/json"
	"time"
)

// part is one thing that a view shows. It is always sent in its latest state.
type part struct {
	name string
	// render takes Hub.mu itself if it needs it. What it returns is encoded after that, so must not change.
	render func(*View, context.Context) (any, error)
	// gap is the least time between two renderings.
	gap time.Duration
	// changes says that render returns only the entries that differ from last time, as an object.
	changes bool
}

// action is something that a page asks for. request is its whole message.
type action func(v *View, ctx context.Context, request json.RawMessage) (result any, err error)

// The names of the parts.
const (
	partClass    = "class"
	partFigures  = "figures"
	partRows     = "rows"
	partTiles    = "tiles"
	partOpened   = "opened"
	partGroups   = "groups"
	partHints    = "hints"
	partMessages = "messages"
	partWatchers = "watchers"
)

// overviewGap spares a large class from being summed up at each of its events.
const overviewGap = 250 * time.Millisecond

// What a wall is sent, and may ask for.
var (
	wallParts = []part{
		{name: partClass, render: (*View).wallClass},
		{name: partFigures, render: (*View).figures, gap: overviewGap},
		{name: partRows, render: (*View).changedRows, gap: overviewGap, changes: true},
		{name: partTiles, render: (*View).changedTiles, changes: true},
		{name: partOpened, render: (*View).openedTile},
		{name: partGroups, render: (*View).groups, gap: overviewGap},
		{name: partHints, render: (*View).hints},
	}
	wallActions = map[string]action{
		"show":    (*View).show,
		"message": (*View).sendMessage,
		"forget":  (*View).forgetHint,
	}
)

// What an exercise page is sent, and may ask for.
var (
	deskParts = []part{
		{name: partClass, render: (*View).deskClass},
		{name: partWatchers, render: (*View).watchers, gap: overviewGap},
		{name: partMessages, render: (*View).messages},
	}
	deskActions = map[string]action{
		"read": (*View).readMessage,
	}
)

// onChange hear, while Hub.mu is held, of each edit of any draft and each output of any console.
var onChange []func(h *Hub, at place)
