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
	partComments = "comments"
	partHelp     = "help"
	partFront    = "front"
	partMoves    = "moves"
)

// actionShow comes ten times a second while a wall scrolls, and changes only its own view.
const actionShow = "show"

// The actions that answerHand tells apart.
const actionClaim, actionRelease = "claim", "release"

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
		{name: partComments, render: (*View).comments, gap: overviewGap},
		{name: partHelp, render: (*View).hands, gap: overviewGap},
		{name: partFront, render: (*View).presenter},
	}
	wallActions = map[string]action{
		actionShow: (*View).show,
		"message":  (*View).sendMessage,
		"forget":   (*View).forgetHint,

		"step":    (*View).stepIn,
		"comment": (*View).addComment,
		"resolve": (*View).resolveComment,

		actionClaim:   (*View).answerHand,
		actionRelease: (*View).answerHand,
		"helped":      (*View).answerHand,

		"present":      (*View).present,
		"withdraw":     (*View).stopPresenting,
		"pause":        (*View).pause,
		"destinations": (*View).destinations,
		"move":         (*View).moveClass,
	}
)

// What an exercise page is sent, and may ask for.
var (
	deskParts = []part{
		{name: partClass, render: (*View).deskClass},
		{name: partWatchers, render: (*View).watchers, gap: overviewGap},
		{name: partMessages, render: (*View).messages},
		{name: partComments, render: (*View).comments, gap: overviewGap},
		{name: partHelp, render: (*View).turn, gap: overviewGap},
		{name: partFront, render: (*View).screen, gap: 2 * frontGap},
		{name: partMoves, render: (*View).moves},
	}
	deskActions = map[string]action{
		"read":    (*View).readMessage,
		"resolve": (*View).resolveComment,
		"raise":   (*View).raiseHand,
		"lower":   (*View).lowerHand,
	}
)

// onChange hear, while Hub.mu is held, of each edit of any draft and each output of any console.
var onChange = []func(h *Hub, at place){moveComments, showFront}
