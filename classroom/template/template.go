package template

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/template/internal/query"
	"sparkler/exercises"
)

// idOffset keeps the ids of custom templates apart from those of the ready ones.
const idOffset = 1000

// State is how far a build has come.
type State string

// The states of a build.
const (
	Queued   State = "queued"
	Building State = "building"
	Built    State = "built"
	Failed   State = "failed"
)

// Template is something that a sandbox can start from.
type Template struct {
	// ID is all digits, which no Name is.
	ID, Name string
	// Ready marks one that needs no building. Only those have a Description, and some a Language.
	Ready                 bool
	Description, Language string
	Owner                 Owner
	// Builds are the latest, newest first. A custom template has at least one.
	Builds []Build

	row int64
}

// Build is one try at building a template. Once it is Built, it is the version with its Number.
type Build struct {
	Number int
	State  State
	Design Design
	// Step counts the steps that have begun.
	Step int
	// Failure says what went wrong, as in "step 2 failed: it exited with status 1".
	Failure string
	// Lost marks a version whose files are not here, as after a restore.
	Lost bool
	// Size is that of its files, in bytes.
	Size int64
	// Ended is zero until it has.
	Queued, Ended time.Time

	row       int64
	root, dir string
}

// Finished reports whether the build is Built or has Failed.
func (b Build) Finished() bool { return b.State == Built || b.State == Failed }

// Steps is how many there are in all.
func (b Build) Steps() int { return len(b.Design.steps(nil)) }

// uploads lists the files that are kept for the build's COPY steps. A failed build keeps none.
func (b Build) uploads() (layers []string) {
	for _, step := range b.Design.Steps {
		if step.Upload != "" && b.State != Failed {
			layers = append(layers, step.Upload)
		}
	}
	return layers
}

// Current returns the newest version.
func (t Template) Current() (Build, bool) {
	at := slices.IndexFunc(t.Builds, func(b Build) bool { return b.State == Built })
	if at < 0 {
		return Build{}, false
	}
	return t.Builds[at], true
}

// Build returns the build with a number, or the latest for 0.
func (t Template) Build(number int) (Build, error) {
	at := slices.IndexFunc(t.Builds, func(b Build) bool { return number == 0 || b.Number == number })
	switch {
	case t.Ready:
		return Build{}, classroom.Errorf(classroom.NotFound, "The template %q is built in, and has no builds or versions.", t.Name)
	case at < 0:
		return Build{}, classroom.Errorf(classroom.NotFound, "The template %q has no version %d, or no longer has it.", t.Name, number)
	}
	return t.Builds[at], nil
}

// Unusable says why no sandbox can start from the template now, or returns nil.
func (t Template) Unusable() error {
	_, err := t.version(0)
	return err
}

// version returns one that can be used: that with a number, or the newest for 0.
func (t Template) version(number int) (Build, error) {
	b, ok := t.Current()
	if t.Ready && number == 0 {
		return b, nil
	}
	var err error
	if !ok || number != 0 {
		b, err = t.Build(number)
	}
	switch {
	case err != nil:
	case b.State == Failed:
		err = classroom.Errorf(classroom.Conflict, "The template %q could not be built: %s.", t.Name, b.Failure)
	case b.State != Built:
		err = classroom.Errorf(classroom.Conflict, "The template %q is still being built.", t.Name)
	case b.Lost && number != 0:
		// A rebuild would not help, since it is a new version.
		err = classroom.Errorf(classroom.Conflict, "The files of version %d of the template %q are not on this server. The operator has to put them back, or another version has to be named.", number, t.Name)
	case b.Lost:
		err = classroom.Errorf(classroom.Conflict, "The files of the template %q are not on this server, so it has to be built again.", t.Name)
	}
	return b, err
}

// List returns the ready templates, and then the custom ones that an owner may use.
func (c *Catalog) List(ctx context.Context, owner Owner) ([]Template, error) {
	list := c.ready()
	if c.config.DB == nil {
		return list, nil
	}
	q := query.New(c.config.DB)
	rows, err := q.ListTemplates(ctx, owner.key)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		t, err := c.load(ctx, q, row)
		if err != nil {
			return nil, err
		}
		if len(t.Builds) > 0 { // else it was deleted just now
			list = append(slices.DeleteFunc(list, func(other Template) bool { return other.Ready && other.Name == t.Name }), t)
		}
	}
	return list, nil
}

// Get finds a template by its name or id. A key's own comes before a shared one of the same name.
func (c *Catalog) Get(ctx context.Context, owner Owner, name string) (Template, error) {
	ready, isReady := readyByName(name)
	if c.config.DB != nil && (!isReady || name == CodeInterpreter) {
		t, err := c.find(ctx, query.New(c.config.DB), owner, name)
		if classroom.CodeOf(err) != classroom.NotFound {
			return t, err
		}
	}
	if !isReady {
		return Template{}, errUnknown(name)
	}
	return ready, nil
}

func errUnknown(name string) error {
	return classroom.Errorf(classroom.NotFound, "There is no template %.80q.", name)
}

func (c *Catalog) find(ctx context.Context, q *query.Queries, owner Owner, name string) (Template, error) {
	id, _ := strconv.ParseInt(name, 10, 32) // a name that is no number matches no id
	row, err := q.FindTemplate(ctx, query.FindTemplateParams{KeyID: owner.key, Name: name, ID: id - idOffset})
	if errors.Is(err, sql.ErrNoRows) {
		return Template{}, errUnknown(name)
	} else if err != nil {
		return Template{}, err
	}
	t, err := c.load(ctx, q, row)
	if err == nil && len(t.Builds) == 0 {
		err = errUnknown(name)
	}
	return t, err
}

func (c *Catalog) load(ctx context.Context, q *query.Queries, row query.Template) (Template, error) {
	t := Template{ID: strconv.FormatInt(row.ID+idOffset, 10), Name: row.Name, Owner: ownerOf(row), row: row.ID}
	builds, err := q.ListBuilds(ctx, row.ID)
	if err != nil {
		return t, err
	}
	for _, stored := range builds {
		b, err := buildOf(stored)
		if err != nil {
			return t, err
		}
		b.Lost = b.State == Built && !c.config.Builder.Roots.Has(b.root)
		t.Builds = append(t.Builds, b)
	}
	return t, nil
}

func ownerOf(row query.Template) Owner { return Owner{row.KeyID, row.CourseID.Int64} }

func buildOf(row query.TemplateBuild) (Build, error) {
	b := Build{
		Number: int(row.Number), State: State(row.State), Step: int(row.Step), Failure: row.Failure, Size: row.Size,
		Queued: time.UnixMilli(row.QueuedAt), row: row.ID, root: row.Root, dir: row.WorkDir,
	}
	if row.EndedAt != 0 {
		b.Ended = time.UnixMilli(row.EndedAt)
	}
	if err := json.Unmarshal([]byte(row.Design), &b.Design); err != nil {
		return b, fmt.Errorf("read the design of the template build %d: %w", row.ID, err)
	}
	return b, nil
}

// Split takes "name@3" apart. The number is 0 where there is none, and the whole is the name where it is no number.
func Split(reference string) (name string, number int) {
	name, digits, _ := strings.Cut(reference, "@")
	if number, _ = strconv.Atoi(digits); number <= 0 || number > 1<<30 {
		return reference, 0
	}
	return name, number
}

func checkName(name string) error {
	if !exercises.IsTemplateName(name) {
		return classroom.Errorf(classroom.Invalid, "A template's name is up to 64 ASCII letters, digits, “-”, “_” and “.”, and starts with a letter. %.80q is not.", name)
	}
	return nil
}
