package web_test

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"testing"

	"sparkler/classroom/course"
	"sparkler/classroom/roster"
)

func setUpPeople(t *testing.T, w *walk) []string {
	t.Helper()
	ctx, who, people := t.Context(), w.clients[admin].Person, roster.New(w.DB, w.Accounts, w.Courses)
	section, sectionErr := people.AddSection(ctx, who, w.Course.ID, "Kept section")
	spare, spareErr := people.AddSection(ctx, who, w.Course.ID, "Spare section")
	token, inviteErr := people.Invite(ctx, who, w.Course.ID, course.Assistant, "")
	if err := errors.Join(sectionErr, spareErr, inviteErr); err != nil {
		t.Fatal(err)
	}
	return []string{
		"{people-section}", fmt.Sprint(section), "{people-spare-section}", fmt.Sprint(spare),
		"{people-invitation}", token, "{people-leaver}", fmt.Sprint(w.Student("Leaver").Person.ID),
	}
}

// No request here changes the walk's callers, on whom the other rules rely.
func init() {
	setUps = append(setUps, setUpPeople)
	instructors := []caller{admin}
	const in = "?course={course}"
	empty := url.Values{}
	maps.Copy(rules, map[string][]rule{
		"GET /people":                         {{path: "/people" + in, admits: theStaff}},
		"POST /people/move":                   {{path: "/people/move" + in, body: empty, admits: instructors, status: 400}},
		"POST /people/cards":                  {{path: "/people/cards" + in, body: empty, admits: theStaff, status: 400}},
		"GET /people/import":                  {{path: "/people/import" + in, admits: instructors}},
		"POST /people/import":                 {{path: "/people/import" + in, body: url.Values{"text": {"Ada Example"}}, admits: instructors}},
		"GET /people/sections":                {{path: "/people/sections" + in, admits: theStaff}},
		"POST /people/sections":               {{path: "/people/sections" + in, body: empty, admits: instructors, status: 400}},
		"POST /people/sections/:id/name":      {{path: "/people/sections/{people-section}/name" + in, body: empty, admits: instructors, status: 400}},
		"POST /people/sections/:id/delete":    {{path: "/people/sections/{people-spare-section}/delete" + in, admits: instructors}},
		"GET /people/code":                    {{path: "/people/code" + in, admits: theStaff}},
		"POST /people/code":                   {{path: "/people/code" + in, body: url.Values{"do": {"open"}}, admits: theStaff}},
		"GET /people/invitations":             {{path: "/people/invitations" + in, admits: theStaff}},
		"POST /people/invitations":            {{path: "/people/invitations" + in, body: url.Values{"role": {"assistant"}}, admits: instructors}},
		"POST /people/invitations/:id/delete": {{path: "/people/invitations/999999/delete" + in, admits: instructors, status: 409}},
		"GET /people/:id": {
			{path: "/people/{student}" + in, admits: theStaff},
			{path: "/people/{student}", admits: theStaff},
		},
		"POST /people/:id/name":    {{path: "/people/{student}/name", body: empty, admits: theStaff, status: 400}},
		"POST /people/:id/details": {{path: "/people/{student}/details", body: url.Values{"first": {"\x00"}}, admits: instructors, status: 400}},
		"POST /people/:id/role":    {{path: "/people/{student}/role", body: url.Values{"role": {"student"}}, admits: instructors}},
		"POST /people/:id/remove":  {{path: "/people/{people-leaver}/remove", admits: theStaff}},
		"POST /people/:id/restore": {{path: "/people/{student}/restore", admits: theStaff}},
		"GET /invite": {
			{path: "/invite?token={people-invitation}", admits: everybody},
			{path: "/invite?token={token}"},
		},
		"POST /invite": {{path: "/invite?token={token}", body: empty}},
	})
}
