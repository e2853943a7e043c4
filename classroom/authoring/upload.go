package authoring

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring/internal/query"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

// What an upload did to an exercise.
const (
	Created   = "created"
	Updated   = "updated"
	Unchanged = "unchanged"
	Refused   = "refused"
)

// maxChoices is the most courses that Destination names.
const maxChoices = 10

// Outcome is the report on one exercise of an upload.
type Outcome struct {
	// Path is where the upload had it.
	Path string `json:"path"`
	// Change is Created, Updated, Unchanged or Refused.
	Change string `json:"change"`
	// Problems are the reasons for Refused, in which case there is nothing more.
	Problems exercises.Problems `json:"problems,omitempty"`
	// Exercise is the exercise as the upload left it.
	Exercise *State `json:"exercise,omitempty"`
	// Published says that this upload changed what students get.
	Published bool `json:"published"`
	// Superseded is the number of a version from the editor that is no longer the newest, or 0.
	Superseded int64 `json:"superseded,omitempty"`
	// Import is set for another tool's exercise.
	Import *Import `json:"import,omitempty"`
}

// Unpack finds the exercises in an uploaded file, for Put.
func Unpack(name string, data []byte) ([]exercises.Found, error) {
	found, err := exercises.Unpack(name, data)
	if err != nil {
		return nil, classroom.Errorf(classroom.Invalid, "Nothing was taken from %.100q: %v.", name, err)
	}
	return found, nil
}

// Destination returns the course that an instructor uploads to. A courseID of 0 is the
// only one that they instruct: of several, the first is seldom the one that they mean.
func (l *Library) Destination(ctx context.Context, who account.Person, courseID int64) (course.Course, error) {
	if courseID == 0 {
		theirs, err := l.courses.Courses(ctx, who)
		if err != nil {
			return course.Course{}, err
		}
		var choices []string
		for _, in := range slices.Backward(theirs) {
			if in.Role == course.Instructor && len(choices) < maxChoices {
				courseID, choices = in.ID, append(choices, fmt.Sprintf("%d for “%s”", in.ID, in.Title))
			}
		}
		if len(choices) > 1 {
			return course.Course{}, classroom.Errorf(classroom.Invalid, "You instruct several courses. Choose one with --course or ?course=, such as %s.", strings.Join(choices, ", "))
		}
	}
	return l.courses.AsInstructor(ctx, who, courseID)
}

// Put makes what was found the newest version of the exercise with its id, and
// checks it. If publish is set and the check passes, students get it. Putting
// the same again changes nothing.
func (l *Library) Put(ctx context.Context, who account.Person, courseID int64, found exercises.Found, publish bool) (Outcome, error) {
	in, err := l.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return Outcome{}, err
	}
	o := Outcome{Path: found.Path, Change: Refused, Problems: found.Problems}
	if found.Exercise == nil {
		return o, nil
	}
	// A stored version lists its unit test cases, so that its total is known.
	content, err := l.grader.DiscoverCases(ctx, who.Owner(), pool.Batch, found.Exercise)
	if input, ok := errors.AsType[grader.InputError](err); ok {
		o.Problems = exercises.Problems{{File: found.Path, Message: input.Error()}}
		return o, nil
	} else if err != nil {
		return Outcome{}, err
	}
	e, err := l.store(ctx, who, in.ID, content, &o)
	if code := classroom.CodeOf(err); code == classroom.Invalid || code == classroom.TooLarge {
		return Outcome{Path: found.Path, Change: Refused, Problems: exercises.Problems{{File: found.Path, Message: err.Error()}}}, nil
	} else if err != nil {
		return Outcome{}, err
	}
	var check grader.ExerciseCheck
	if e.row.Passed.Int64 != 1 {
		if check, err = l.check(ctx, who, e, pool.Batch); err != nil {
			return Outcome{}, err
		}
	}
	if o.Published = publish && check.Passed() && e.Published != e.Latest; o.Published {
		if _, err := l.Publish(ctx, who, in.ID, e.Slug, e.Latest, false); err != nil {
			return Outcome{}, err
		}
	}
	state, err := l.State(ctx, who, in.ID, e.Slug)
	o.Exercise = &state
	return o, err
}

func (l *Library) store(ctx context.Context, who account.Person, courseID int64, content *exercises.Exercise, o *Outcome) (e Entry, err error) {
	digest := content.Digest()
	err = l.db.Write(ctx, func(tx *db.Tx) error {
		old, err := entry(ctx, query.New(tx), who, courseID, content.ID)
		switch {
		case classroom.CodeOf(err) == classroom.NotFound:
			o.Change, err = Created, l.insert(ctx, tx, who, courseID, content, byUpload)
		case err != nil:
		case old.row.Digest == digest:
			o.Change = Unchanged
		default:
			if old.row.Means.String == byEditor {
				o.Superseded = old.Latest
			}
			o.Change, err = Updated, l.addVersion(ctx, tx, who, old.row.ID, content, byUpload)
		}
		if err == nil {
			e, err = entry(ctx, query.New(tx), who, courseID, content.ID)
		}
		return err
	})
	return e, err
}

// Pack writes a zip with the newest version of each of list, which List or Find
// returned. Of several, the folders are numbered, so that they load in the same order.
func (l *Library) Pack(ctx context.Context, w io.Writer, list []Entry) error {
	archive := zip.NewWriter(w)
	for i, e := range list {
		content, err := l.content(ctx, e, 0)
		if err != nil {
			return err
		}
		dir := e.Slug
		if len(list) > 1 {
			dir = fmt.Sprintf("%02d-%s", i+1, e.Slug)
		}
		if err := content.Pack(archive, dir, l.db.Now()); err != nil {
			return err
		}
	}
	return archive.Close()
}
