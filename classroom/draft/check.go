package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sparkler/classroom"
	"sparkler/exercises"
)

// The limits on one batch.
const (
	// MaxBatchBytes bounds a batch's JSON, for whoever reads it off the network.
	MaxBatchBytes = 4 << 20
	maxBatchEdits = 2000
	// maxBatchCost bounds the sum of the edited file's length over all edits,
	// so that many edits of a very long text cannot hold a core.
	maxBatchCost = 32 << 20
)

// Codes of a Refusal, beside classroom.Invalid and classroom.TooLarge.
const (
	// OtherDraft is a batch that was typed in another draft than the caller's.
	OtherDraft classroom.Code = "other_draft"
	// Diverged is a batch from a copy that has not followed this log.
	Diverged classroom.Code = "diverged"
)

// Refusal is the error for a batch of which nothing was stored, and which it
// is no use sending again as it is. It wraps a classroom.Error.
type Refusal struct {
	error
	// Acceptable is the most edits, from the first, that would pass by themselves.
	Acceptable int
}

// Unwrap returns the classroom.Error.
func (r *Refusal) Unwrap() error { return r.error }

func refuse(code classroom.Code, acceptable int, cause error) error {
	return &Refusal{classroom.Errorf(code, "Not saved: %v.", cause), acceptable}
}

// admit applies a client's edits, and returns the files after them and the
// edits as the log keeps them. Sizes count only after the last edit, so that a
// paste which went over the limit can be saved with the edits that trimmed it.
func admit(files fileSet, edits []Edit, sourceLimit int) (fileSet, []Edit, error) {
	if len(edits) > maxBatchEdits {
		return nil, nil, refuse(classroom.Invalid, 0, fmt.Errorf("a batch may have %d edits at most", maxBatchEdits))
	}
	sizes := sizeRule{limit: sourceLimit, before: files}
	kept := make([]Edit, len(edits))
	var acceptable, cost int
	var unfit error
	for i, edit := range edits {
		if cost += files.length(edit.File); cost > maxBatchCost {
			return nil, nil, refuse(classroom.Invalid, acceptable, errors.New("these are too many edits of so long a text for one batch"))
		}
		err := edit.checkOrigin()
		if err == nil {
			files, kept[i], err = files.apply(edit)
		}
		if err == nil && edit.Kind == Add {
			err = files.checkNames()
		}
		if _, ok := errors.AsType[misfitError](err); ok {
			return nil, nil, refuse(Diverged, acceptable, err)
		} else if err != nil {
			return nil, nil, refuse(classroom.Invalid, acceptable, err)
		}
		if unfit = sizes.after(edit.File, files); unfit == nil {
			acceptable = i + 1
		}
	}
	if len(files) == 0 && unfit != nil {
		return nil, nil, refuse(classroom.Invalid, acceptable, unfit)
	} else if unfit != nil {
		return nil, nil, refuse(classroom.TooLarge, acceptable, unfit)
	}
	return files, kept, nil
}

// sizeRule follows a batch and judges the sizes after each edit. A file that
// is over the limit already, as a starter can be, may do anything but grow.
type sizeRule struct {
	limit   int
	before  fileSet
	allowed map[string]int // nil until a size comes near a limit
	program []exercises.File
}

func (r *sizeRule) after(edited string, files fileSet) error {
	if r.allowed == nil {
		// A unit is three bytes at most, so a keystroke seldom needs its file in UTF-8.
		limit := min(cmp.Or(r.limit, exercises.DefaultSourceLimit)<<10, exercises.MaxFileBytes)
		if len(files) > 0 && 3*files.units() <= limit {
			return nil
		}
		r.allowed, r.program = map[string]int{}, files.program()
		for _, f := range r.before.program() {
			r.allowed[f.Name] = len(f.Content)
		}
	}
	r.program = slices.DeleteFunc(r.program, func(f exercises.File) bool { return f.Name == edited })
	if i := files.index(edited); i >= 0 {
		r.program = append(r.program, exercises.File{Name: edited, Content: files[i].Content.String()})
	}
	grown := slices.DeleteFunc(slices.Clone(r.program), func(f exercises.File) bool { return len(f.Content) <= r.allowed[f.Name] })
	if err := exercises.CheckSourceLimit(grown, r.limit); err != nil {
		return err
	}
	return exercises.CheckFiles(r.program)
}

func (fs fileSet) program() []exercises.File {
	program := make([]exercises.File, len(fs))
	for i, f := range fs {
		program[i] = exercises.File{Name: f.Name, Content: f.Content.String()}
	}
	return program
}
