package template

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/template/internal/query"
)

// Desk is one instructor's access to the templates of a course.
type Desk struct {
	catalog *Catalog
	// Owner is the course.
	Owner Owner
}

// DeskOf admits a course's instructors alone.
func (c *Catalog) DeskOf(ctx context.Context, who account.Person, courseID int64) (Desk, error) {
	in, err := c.config.Courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return Desk{}, err
	}
	return Desk{c, Owner{course: in.ID}}, nil
}

// Listed is a template with the course's published exercises that name it.
type Listed struct {
	Template
	Uses []course.Entry
	// Elsewhere counts those of other courses, such as a copy of this one.
	Elsewhere int
}

// List returns the course's own templates, and then the others that are worth knowing of: the server's, and those that its exercises name.
func (d Desk) List(ctx context.Context) (own, others []Listed, err error) {
	all, err := d.catalog.List(ctx, d.Owner)
	if err != nil {
		return nil, nil, err
	}
	for _, t := range slices.DeleteFunc(all, func(t Template) bool { return t.Ready }) {
		switch listed, err := d.listed(ctx, t); {
		case err != nil:
			return nil, nil, err
		case t.Owner == d.Owner:
			own = append(own, listed)
		case t.Owner == Operator || len(listed.Uses) > 0:
			others = append(others, listed)
		}
	}
	return own, others, nil
}

func (d Desk) listed(ctx context.Context, t Template) (Listed, error) {
	listed := Listed{Template: t}
	uses, err := usesOf(ctx, query.New(d.catalog.config.DB), t)
	for _, use := range uses {
		if use.CourseID == d.Owner.course {
			listed.Uses = append(listed.Uses, course.Entry{CourseID: use.CourseID, Slug: use.Slug, Title: use.Title})
		} else {
			listed.Elsewhere++
		}
	}
	return listed, err
}

// Get returns one of the course's own templates.
func (d Desk) Get(ctx context.Context, name string) (Listed, error) {
	t, err := d.catalog.Get(ctx, d.Owner, name)
	if err != nil {
		return Listed{}, err
	} else if t.Owner != d.Owner {
		return Listed{}, classroom.Errorf(classroom.NotFound, "This course has no template %.80q.", name)
	}
	return d.listed(ctx, t)
}

// Packages is what an instructor types: a template's name, and lists with a package on each line.
type Packages struct{ Name, Python, JavaScript string }

// spacedSign matches the spaces in "numpy >= 2, < 3".
var spacedSign = regexp.MustCompile(`[ \t]*(===?|~=|!=|[<>]=?|,)[ \t]*`)

// packagesIn also reads a requirements file with comments, and several names on a line.
func packagesIn(text string) (packages []string) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		packages = append(packages, strings.Fields(spacedSign.ReplaceAllString(line, "$1"))...)
	}
	return packages
}

// Install builds a template that has the packages: a new one, or with update the next version of one that the course has.
func (d Desk) Install(ctx context.Context, p Packages, update bool) (Template, error) {
	r := Request{Name: strings.TrimSpace(p.Name), Update: update}
	if update {
		// The operator may have given it an image or steps.
		old, err := d.Get(ctx, p.Name)
		if err != nil {
			return Template{}, err
		}
		r.Name, r.Design = old.Name, old.Builds[0].Design
	}
	r.Design.Python, r.Design.JavaScript = packagesIn(p.Python), packagesIn(p.JavaScript)
	switch {
	case !update && len(r.Design.Python)+len(r.Design.JavaScript) == 0:
		return Template{}, classroom.Errorf(classroom.Invalid, "Name at least one package.")
	case !d.catalog.HasNetwork():
		return Template{}, classroom.Errorf(classroom.Conflict, "No package can be installed, because the operator has allowed builds no network.")
	}
	return d.catalog.Build(ctx, d.Owner, r)
}

// Rebuild is Catalog.Rebuild for the course.
func (d Desk) Rebuild(ctx context.Context, name string) error {
	_, err := d.catalog.Rebuild(ctx, d.Owner, name)
	return err
}

// Stop is Catalog.Stop for the course.
func (d Desk) Stop(ctx context.Context, name string) error { return d.catalog.Stop(ctx, d.Owner, name) }

// Delete is Catalog.Delete for the course.
func (d Desk) Delete(ctx context.Context, name string) error {
	return d.catalog.Delete(ctx, d.Owner, name)
}
