package api_test

import (
	"net/http"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/web/webtest"
)

func TestATraceGetsNothingThatIsHidden(t *testing.T) {
	echo, supported := webtest.Echo(t), webtest.Echo(t)
	supported.ID, supported.Support = "supported", []exercises.File{{Name: "secret.py", Content: "KEY = 1\n"}}
	key := webtest.Start(t, echo, supported).Operator()
	var visible, hidden exercises.Test
	for _, test := range echo.Tests {
		if test.Hidden {
			hidden = test
		} else {
			visible = test
		}
	}
	for _, c := range []struct {
		exercise, test string
		status         int
		want           string
	}{
		{"echo", visible.Name, http.StatusOK, `"text":"'` + strings.TrimSpace(visible.Input) + `'"`},
		{"echo", hidden.Name, http.StatusNotFound, "no visible test"},
		{"supported", visible.Name, http.StatusBadRequest, "cannot be stepped through"},
		{"supported", "", http.StatusOK, "No module named 'secret'"},
	} {
		got := key.Post("/api/trace", object{"exercise": c.exercise, "test": c.test, "stdin": "x", "code": "line = input()\nimport secret"})
		if got.Status != c.status || !strings.Contains(got.Body, c.want) {
			t.Errorf("%s, %q: got %d %s, want %d with %q", c.exercise, c.test, got.Status, got.Body, c.status, c.want)
		}
	}
}
