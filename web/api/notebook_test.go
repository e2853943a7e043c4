package api_test

import (
	"net/http"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/web/webtest"
)

func TestANotebookGetsFreshOutputsAndItsTextIsBounded(t *testing.T) {
	ipynb := func(answer, stored string) string {
		return `{"cells": [{"cell_type": "code", "source": "` + answer + `", "outputs": ["` + stored + `"]},
			{"cell_type": "code", "id": "t", "source": "assert x == 2"}]}`
	}
	e := webtest.Echo(t)
	e.Main, e.Starter, e.Solution = "a.ipynb", []exercises.File{{Name: "a.ipynb", Content: ipynb("", "")}}, nil
	e.Tests = []exercises.Test{{Name: "t", Points: 1, Cell: &exercises.Cell{ID: "t"}}}
	byHand := *e
	byHand.ID, byHand.Tests = "by-hand", nil
	student := webtest.Start(t, e, &byHand).Student("Ada")
	student.Post("/api/exercises/by-hand/submissions", object{"key": "a", "code": ipynb("6 * 7", "")})
	if got := student.Get("/api/submissions/1?wait=30").Body; !strings.Contains(got, `"untested":true`) || !strings.Contains(got, `"text":"42"`) {
		t.Errorf("got %s, want the outputs of a notebook with no tests", got)
	}
	for _, c := range []struct {
		path   string
		body   object
		status int
		want   string
	}{
		{"/api/exercises/echo/check", object{"code": ipynb("x = 2; x", strings.Repeat("old", 400_000))}, http.StatusOK, `"outputs":[{"kind":"value","text":"2"}]`},
		{"/api/trace", object{"exercise": "echo", "code": ipynb("", "")}, http.StatusBadRequest, "cannot be stepped through"},
		{"/api/notebook/text", object{"texts": []string{"|a|\n|-|\n|b|"}}, http.StatusOK, "thead"},
		{"/api/notebook/text", object{"texts": []string{strings.Repeat("|a", 300) + "\n" + strings.Repeat("|-", 300) + strings.Repeat("\na", 300)}}, http.StatusOK, "|a|a"},
		{"/api/notebook/text", object{"texts": []string{strings.Repeat("[a](b)", 1001)}}, http.StatusOK, "[a](b)"},
		{"/api/notebook/text", object{"texts": []string{strings.Repeat("- ", 20) + "a"}}, http.StatusOK, "- - a"},
		{"/api/notebook/text", object{"texts": make([]string, 1001)}, http.StatusRequestEntityTooLarge, "1000 texts"},
		{"/api/notebook/text", object{"texts": []string{strings.Repeat("x", 100_000)}}, http.StatusRequestEntityTooLarge, "96 KB"},
	} {
		if got := student.Post(c.path, c.body); got.Status != c.status || !strings.Contains(got.Body, c.want) {
			t.Errorf("%s: got %d %.500s, want %d with %q", c.path, got.Status, got.Body, c.status, c.want)
		}
	}
}
