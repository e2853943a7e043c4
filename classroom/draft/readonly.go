package draft

import (
	"fmt"
	"slices"

	"sparkler/classroom"
	"sparkler/exercises"
)

// checkReadOnly refuses edits that leave one of the teacher's files changed or
// gone. Only the outcome counts, so that an editor can take such an edit back.
func checkReadOnly(exercise *exercises.Exercise, after fileSet, edits []Edit) error {
	for i, edit := range edits {
		if !slices.Contains(exercise.ReadOnly, edit.File) {
			continue
		}
		for _, f := range exercise.Starter {
			if f.Name == edit.File && !after.holds(f) {
				return refuse(classroom.Invalid, i, fmt.Errorf("%q is your teacher's file, and cannot be changed or deleted", f.Name))
			}
		}
	}
	return nil
}

func (fs fileSet) holds(f exercises.File) bool {
	i := fs.index(f.Name)
	return i >= 0 && slices.Equal(fs[i].Content, textOf(f.Content))
}

// followReadOnly gives the draft the teacher's files as they are now. Text in
// their way that is not the earlier starter's is kept in a file beside them.
func (fs fileSet) followReadOnly(exercise *exercises.Exercise, earlier []exercises.File, at int64) (fileSet, []Edit) {
	var edits []Edit
	for _, given := range exercise.ReadOnlyFiles() {
		if fs.holds(given) {
			continue
		}
		var next, displaced fileSet
		var steps []Edit
		for _, f := range fs {
			if !exercises.NamesClash(f.Name, given.Name) {
				next = append(next, f)
				continue
			}
			steps = append(steps, Edit{Kind: Remove, File: f.Name, Content: f.Content, At: at})
			if !slices.ContainsFunc(earlier, func(old exercises.File) bool { return old.Name == f.Name && fs.holds(old) }) {
				displaced = append(displaced, f)
			}
		}
		kept := len(next)
		next = append(next, File{given.Name, textOf(given.Content)})
		fits := next.checkNames() == nil
		for _, f := range displaced {
			var room bool
			next, room = next.withCopy(f, "mine")
			fits = fits && room
		}
		// Without room the student's text stays. Runs and grading use the teacher's all the same.
		if !fits {
			continue
		}
		for _, f := range next[kept:] {
			steps = append(steps, Edit{Kind: Add, File: f.Name, Content: f.Content, At: at})
		}
		fs, edits = next, append(edits, steps...)
	}
	return fs, edits
}
