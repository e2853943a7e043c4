package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/draft"
	"sparkler/web/door"
)

const formType = "application/x-www-form-urlencoded"

// candidate is a student with an exercise's page open, who runs through its terminal.
type candidate struct {
	*browser
	id       int64
	exercise exercise
	editor   editor
	terminal *terminal
	script   script
	// program is pasted in first, and passes so many tests.
	program string
	passes  int
}

func newCandidate(host string, session account.Session, e exercise, i int) *candidate {
	c := &candidate{browser: newBrowser(host, session.Token), id: session.Person.ID, exercise: e}
	c.editor = editor{browser: c.browser, path: "/exercises/" + e.id + "/draft"}
	c.program, c.passes = mixedProgram(e.language, i)
	return c
}

// enter starts the student's clock, from the exam's page.
func (c *candidate) enter(ctx context.Context, examID int64) error {
	path := fmt.Sprint("/exams/", examID)
	header, _, err := c.do(ctx, http.MethodGet, path, "", nil, http.StatusOK)
	if err != nil {
		return err
	}
	for _, cookie := range (&http.Response{Header: header}).Cookies() {
		if cookie.Name == door.ExamCookieName {
			c.header.Set("Cookie", c.header.Get("Cookie")+"; "+cookie.Name+"="+cookie.Value)
		}
	}
	_, _, err = c.do(ctx, http.MethodPost, path, formType, nil, http.StatusSeeOther)
	return err
}

// open loads the page, pastes the program, and opens the sockets, which stay until leave.
func (c *candidate) open(ctx context.Context) error {
	if _, _, err := c.do(ctx, http.MethodGet, "/exercises/"+c.exercise.id, "", nil, http.StatusOK); err != nil {
		return err
	}
	if err := c.paste(ctx); err != nil {
		return err
	}
	if err := c.editor.open(ctx); err != nil {
		return err
	}
	if !strings.HasSuffix(c.text(0), c.program) {
		return errors.New("the pasted program is not in the draft")
	}
	socket, err := c.dial(ctx, "/ws/terminal?terminal=run&project="+c.exercise.id)
	if err == nil {
		c.terminal = newTerminal(socket)
	}
	return err
}

func (c *candidate) paste(ctx context.Context) error {
	var before draft.Snapshot
	if err := c.call(ctx, http.MethodGet, "/api"+c.editor.path, nil, &before); err != nil {
		return err
	}
	insertion := []any{0}
	for line := range strings.SplitSeq(c.program, "\n") {
		insertion = append(insertion, line)
	}
	changes, err := json.Marshal([]any{len(before.Files[0].Content), insertion})
	if err != nil {
		return err
	}
	now := time.Now().UnixMilli()
	batch, err := json.Marshal(draft.Batch{Draft: before.Draft, Version: before.Version, Now: now, Edits: []draft.Edit{
		{Kind: draft.Change, File: before.Files[0].Name, Changes: changes, Client: clientName + "-before", Seq: 1, At: now},
	}})
	if err != nil {
		return err
	}
	return c.call(ctx, http.MethodPost, "/api"+c.editor.path, batch, &answer{})
}

func (c *candidate) leave() {
	c.editor.close()
	if c.terminal != nil {
		c.terminal.close()
	}
	c.client.CloseIdleConnections()
}

// text is what is on screen after so many keys.
func (c *candidate) text(keys int) string {
	return c.editor.opened.Files[0].Content.String() + c.script.text(keys)
}

// run runs the whole lines of so many keys, types the input, and checks what is printed. No two runs have the same text.
func (c *candidate) run(ctx context.Context, keys int) (time.Duration, error) {
	code, n := c.text(keys), nextSerial()
	code = code[:strings.LastIndexByte(code, '\n')+1] + fmt.Sprintln(c.exercise.language.comment, n)
	began := time.Now()
	screen, err := c.terminal.run(ctx, c.exercise, c.editor.opened.Files[0].Name, code, fmt.Sprint("1 ", n, "\r"))
	if want := fmt.Sprint(n + 1); err == nil && !strings.Contains(screen, want) {
		err = fmt.Errorf("a Run showed %.200q, and should have printed %s", screen, want)
	}
	return time.Since(began), err
}
