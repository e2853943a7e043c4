package authoring

import (
	"context"
	"fmt"
	"path"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring/internal/query"
	"sparkler/exercises"
	"sparkler/exercises/importer"
	"sparkler/grader"
	"sparkler/grader/calibrate"
	"sparkler/vmm/pool"
)

// Upload is one exercise of an uploaded file, in Sparkler's format or another tool's.
type Upload struct {
	Path    string
	own     exercises.Found
	foreign *importer.Item
}

// Import is what an Outcome adds for another tool's exercise.
type Import struct {
	Format string `json:"format,omitempty"`
	importer.Imported
}

// Recognise finds the exercises in an uploaded file, for Take.
func Recognise(name string, data []byte) ([]Upload, error) {
	var items []importer.Item
	source, err := importer.Unpack(name, data)
	if err == nil {
		items, err = source.Find()
	}
	if err != nil {
		return nil, classroom.Errorf(classroom.Invalid, "Nothing was taken from %.100q: %v.", name, err)
	}
	foreign := slices.ContainsFunc(items, func(item importer.Item) bool { return item.Format != "" })
	own, err := Unpack(name, data)
	if !foreign {
		// An archive or an XML file among Sparkler's own exercises is their business.
		if items = nil; err != nil {
			return nil, classroom.Errorf(classroom.Invalid, "%v Besides its own format, Sparkler reads %s.", err, importer.Formats)
		}
	}
	var all []Upload
	for _, found := range own {
		// A complaint about the file as a whole is that it is not in Sparkler's format.
		if !foreign || found.Exercise != nil || len(found.Problems) > 0 && found.Path != "." && found.Path != path.Base(name) {
			all = append(all, Upload{Path: found.Path, own: found})
		}
	}
	for _, item := range items {
		all = append(all, Upload{Path: item.Path, foreign: &item})
	}
	return all, nil
}

// Take is Put for what Recognise found. Another tool's exercise becomes the next
// version only of one with its id, title and language, and else gets an id of its own.
func (l *Library) Take(ctx context.Context, who account.Person, courseID int64, u Upload, options importer.Options, publish bool) (Outcome, error) {
	if u.foreign == nil {
		return l.Put(ctx, who, courseID, u.own, publish)
	}
	in, err := l.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return Outcome{}, err
	}
	im, err := calibrate.Finish(u.foreign.Read(options), func(job grader.Job) (grader.Result, error) {
		return l.grader.Grade(ctx, who.Owner(), pool.Batch, job)
	})
	if err != nil {
		return Outcome{}, err
	}
	found := exercises.Found{Path: u.Path, Exercise: im.Exercise}
	if e := im.Exercise; e == nil {
		found.Problems = exercises.Problems{{File: u.Path, Message: im.Refusal}}
	} else {
		list, err := entries(ctx, query.New(l.db), who, in.ID, "")
		if err != nil {
			return Outcome{}, err
		}
		another := func(old Entry) bool {
			return clash([]string{old.Slug}, e.ID) != "" && (old.Slug != e.ID || old.Title != e.Title || old.Language != e.Language)
		}
		for n := 2; slices.ContainsFunc(list, another); n++ {
			e.ID = fmt.Sprintf("%s-%d", u.foreign.ID, n)
		}
		if e.ID != u.foreign.ID {
			im.Remarks = append(im.Remarks, fmt.Sprintf("Its id is %s, since another exercise has %s.", e.ID, u.foreign.ID))
		}
	}
	o, err := l.Put(ctx, who, in.ID, found, publish)
	o.Import = &Import{Format: u.foreign.Format, Imported: im}
	return o, err
}
