package pages

import (
	"errors"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/grader/fleet"
)

// drainWorker takes a worker that has gone meanwhile for drained. The list then shows it so.
func (s site) drainWorker(c echo.Context) error {
	if s.Status.Workers != nil {
		if err := s.Status.Workers.Drain(c.FormValue("name")); err != nil && !errors.Is(err, fleet.ErrUnknownWorker) {
			return err
		}
	}
	return c.Redirect(http.StatusSeeOther, "/admin")
}

func anyReady(workers []fleet.Status) bool {
	return slices.ContainsFunc(workers, func(w fleet.Status) bool { return w.State == fleet.Ready })
}

// workerStates has each state's word and the look of its badge.
var workerStates = map[fleet.State][2]string{
	fleet.Ready:    {"Ready", "good"},
	fleet.Draining: {"Draining", "info"},
	fleet.Refused:  {"Refused", "bad"},
	fleet.Faulty:   {"Faulty", "bad"},
	fleet.Stopped:  {"Stopped", ""},
	fleet.Lost:     {"Lost", "warn"},
}

// weakness is one of an isolation's, with the workers that have it.
type weakness struct {
	text    string
	workers []string
}

// weaknessesOf names each once, since workers tend to be alike.
func weaknessesOf(workers []fleet.Status) (list []weakness) {
	for _, w := range workers {
		for _, text := range w.Weaknesses {
			at := slices.IndexFunc(list, func(known weakness) bool { return known.text == text })
			if at < 0 {
				at, list = len(list), append(list, weakness{text: text})
			}
			list[at].workers = append(list[at].workers, w.Name)
		}
	}
	return list
}
