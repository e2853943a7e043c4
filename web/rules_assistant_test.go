package web_test

import (
	"fmt"
	"maps"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/trace"
	"sparkler/web/webtest"
)

func init() {
	const withheld = "withheld-5521"
	staffSecrets = append(staffSecrets, withheld)
	setUps = append(setUps, func(t *testing.T, w *walk) []string {
		id, err := trace.New(w.DB).Save(t.Context(), trace.Trace{
			PersonID: w.clients[student].Person.ID, CourseID: w.Course.ID, Kind: "tutor", Title: "Why?", Began: w.DB.Now(), Error: "It failed.",
			Steps: []trace.Step{{Kind: trace.Model, Output: withheld, Tokens: trace.Tokens{Input: 1}}, {Kind: trace.Run, Input: "1"}, {Kind: trace.Tool, Error: "No."}},
		})
		if err != nil {
			t.Fatal(err)
		}
		return []string{"{trace}", fmt.Sprint(id)}
	})
	maps.Copy(rules, map[string][]rule{
		"GET /traces":     {{path: "/traces", admits: signedIn}},
		"GET /traces/:id": {{path: "/traces/{trace}", admits: []caller{admin}}},
		// No cookie starts a task, so none has one. Package tasks tests the keys.
		"POST /api/assistant/tasks":                 {{path: "/api/assistant/tasks", body: webtest.Message{"code": "1"}}},
		"GET /api/assistant/tasks/:id":              {{path: "/api/assistant/tasks/none"}},
		"DELETE /api/assistant/tasks/:id":           {{path: "/api/assistant/tasks/none"}},
		"POST /api/assistant/tasks/:id/calls/:call": {{path: "/api/assistant/tasks/none/calls/1", body: webtest.Message{"result": 1}}},
	})
	opened[account.ScopeRun] = append(opened[account.ScopeRun],
		"POST /api/assistant/tasks", "GET /api/assistant/tasks/:id", "DELETE /api/assistant/tasks/:id", "POST /api/assistant/tasks/:id/calls/:call")
}
