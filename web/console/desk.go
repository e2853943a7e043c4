package console

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/web/door"
)

const (
	// maxTerminals bounds the processes that one person has going, in all their tabs.
	maxTerminals = 8
	// forgetAfter is how long an unused desk is remembered, which is longer than its sandbox lasts.
	forgetAfter = 30 * time.Minute
)

// desk is one project of one person's: its folder, and the terminals that work in it.
type desk struct {
	folder  *grader.Folder
	telling sync.Mutex
	// The rest is guarded by desks.mu.
	terminals map[string]*terminal // by the name that the page chose
	// pen is the connection last typed into. It alone is told of changed files,
	// since two tabs that made the same edit would make it twice.
	pen      *viewer
	lastUsed time.Time
}

// desks holds every desk, by owner and then by project.
type desks struct {
	grader *grader.Grader
	now    func() time.Time

	mu    sync.Mutex
	all   map[string]map[string]*desk
	swept time.Time
}

// find returns a desk or nil.
func (d *desks) find(owner, project string) *desk {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.all[owner][project]
}

// seat gives t a place at the viewer's desk. The person's other desks close if
// nothing runs there, so that they usually have one sandbox.
func (d *desks) seat(v *viewer, t *terminal) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sweep()
	owner, running := v.who.Workplace(), 0
	for project, other := range d.all[owner] {
		running += len(other.terminals)
		if project != v.project && len(other.terminals) == 0 {
			other.folder.Close()
			delete(d.all[owner], project)
		}
	}
	if running >= maxTerminals {
		return classroom.Errorf(classroom.Throttled, "%d of your programs, REPLs and shells are running, which is the limit. Stop one first.", maxTerminals)
	}
	if d.all[owner] == nil {
		d.all[owner] = map[string]*desk{}
	}
	if t.desk = d.all[owner][v.project]; t.desk == nil {
		t.desk = &desk{folder: d.grader.NewFolder(owner, "project/"+rand.Text()), terminals: map[string]*terminal{}}
		d.all[owner][v.project] = t.desk
	}
	if t.desk.terminals[v.name] != nil {
		return classroom.Errorf(classroom.Conflict, "This terminal is in use in another tab. Reload the page.")
	}
	t.desk.terminals[v.name], t.desk.pen, t.viewer = t, v, v
	return nil
}

// adopt makes v the viewer of the terminal that has its name, if there is one.
// It also returns whoever was the viewer until now.
func (d *desks) adopt(v *viewer) (t *terminal, former *viewer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	at := d.all[v.who.Workplace()][v.project]
	if at == nil || at.terminals[v.name] == nil {
		return nil, nil
	}
	t = at.terminals[v.name]
	former, t.viewer, at.pen = t.viewer, v, v
	return t, former
}

// clear takes t from its desk, and reports whether v is still its viewer.
func (d *desks) clear(v *viewer, t *terminal) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if t.viewer != v {
		return false
	}
	if t.desk.terminals[v.name] == t {
		delete(t.desk.terminals, v.name)
	}
	t.desk.lastUsed = d.now()
	return true
}

// holds reports whether t is still at its desk, with v as its viewer.
func (d *desks) holds(v *viewer, t *terminal) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return t.viewer == v && t.desk.terminals[v.name] == t
}

// takePen makes v the one who is told of changed files.
func (d *desks) takePen(v *viewer, at *desk) {
	d.mu.Lock()
	defer d.mu.Unlock()
	at.pen = v
}

// penOr returns who is to be told of changed files, which is v if the usual one has gone.
func (d *desks) penOr(v *viewer, at *desk) *viewer {
	d.mu.Lock()
	defer d.mu.Unlock()
	if at.pen.socket.Context().Err() != nil {
		at.pen = v
	}
	return at.pen
}

func (d *desks) sweep() {
	now := d.now()
	if now.Sub(d.swept) < time.Minute {
		return
	}
	d.swept = now
	for owner, projects := range d.all {
		for project, at := range projects {
			if len(at.terminals) == 0 && now.Sub(at.lastUsed) > forgetAfter {
				at.folder.Close()
				delete(projects, project)
			}
		}
		if len(projects) == 0 {
			delete(d.all, owner)
		}
	}
}

// download sends a file that one of the caller's programs wrote.
func (h handlers) download(c echo.Context) error {
	name := c.QueryParam("name")
	data, err := []byte(nil), fs.ErrNotExist
	if at := h.desks.find(door.Person(c).Workplace(), c.QueryParam("project")); at != nil {
		data, err = at.folder.Read(c.Request().Context(), name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return classroom.Errorf(classroom.NotFound, "That file is no longer in your sandbox. Run the program again to make it.")
	}
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
	return c.Blob(http.StatusOK, echo.MIMEOctetStream, data)
}
