package authoring

import (
	"slices"
	"testing"
	"unicode/utf8"

	"sparkler/exercises"
)

// FuzzArguments holds that typed arguments, once shown in the editor, are read the same again.
func FuzzArguments(f *testing.F) {
	f.Add(` -n "two \"words" a\d+ $HOME x'y z' ''`)
	f.Fuzz(func(t *testing.T, line string) {
		args, err := splitArguments(line)
		if err != nil || !utf8.ValidString(line) {
			return
		}
		shown := exercises.Test{Args: args}.Arguments()
		if again, err := splitArguments(shown); err != nil || !slices.Equal(again, args) {
			t.Errorf("got %q and %v from %s, want %q", again, err, shown, args)
		}
	})
}
