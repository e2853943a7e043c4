package draft

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sparkler/exercises"
)

// Kind is what an Edit does.
type Kind string

// The kinds of edit.
const (
	Change Kind = "change"
	Add    Kind = "add"
	Remove Kind = "remove"
	// Skip does nothing. It stands for an edit that a merge made pointless, so
	// that every tab holding that edit learns that it is dealt with.
	Skip Kind = "skip"
)

// Edit is one entry of a draft's log.
type Edit struct {
	Kind Kind   `json:"kind"`
	File string `json:"file,omitempty"`
	// Changes is a Change's CodeMirror ChangeSet.
	Changes json.RawMessage `json:"changes,omitempty"`
	// Content is the text of an added file and, in the log, of a removed one.
	Content Text `json:"content,omitzero"`
	// Client names the page load that made the edit, and is empty for a
	// starter file. Seq counts that client's edits.
	Client string `json:"client"`
	Seq    int64  `json:"seq"`
	// At is when the edit was made, in milliseconds since the Unix epoch.
	At int64 `json:"at"`

	parsed changeSet // Changes, in an edit that fileSet.apply returned
}

// File is one of a draft's files.
type File struct {
	Name    string `json:"name"`
	Content Text   `json:"content"`
}

var clientPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)

// checkOrigin is for edits from outside; those in the log have passed it.
func (e Edit) checkOrigin() error {
	if !clientPattern.MatchString(e.Client) || e.Seq < 1 {
		return fmt.Errorf("an edit needs a client that matches %s and a seq of 1 or more", clientPattern)
	}
	// JSON decoding leaves this for a lone surrogate, and the sender would not
	// know its file by the altered name.
	if e.Kind == Add && strings.ContainsRune(e.File, utf8.RuneError) {
		return fmt.Errorf("a file name may not contain %q", utf8.RuneError)
	}
	return nil
}

// fileSet is a draft at one version, in the order in which its files came.
// Neither it nor its texts are ever changed in place.
type fileSet []File

func (fs fileSet) index(name string) int {
	return slices.IndexFunc(fs, func(f File) bool { return f.Name == name })
}

// apply returns the files after the edit, and the edit as the log keeps it.
func (fs fileSet) apply(e Edit) (fileSet, Edit, error) {
	kept := Edit{Kind: e.Kind, File: e.File, Client: e.Client, Seq: e.Seq, At: e.At}
	i := fs.index(e.File)
	switch {
	case e.Kind == Skip:
		kept.File = ""
		return fs, kept, nil
	case e.Kind == Add && i < 0:
		kept.Content = append(Text{}, e.Content...)
		return append(slices.Clone(fs), File{e.File, kept.Content}), kept, nil
	case e.Kind == Add:
		return nil, e, misfitError{fmt.Errorf("there is already a file named %q", e.File)}
	case e.Kind != Change && e.Kind != Remove:
		return nil, e, fmt.Errorf("%.20q is not a kind of edit; use change, add, remove or skip", e.Kind)
	case i < 0:
		return nil, e, misfitError{fmt.Errorf("there is no file named %.255q", e.File)}
	case e.Kind == Remove:
		kept.Content = fs[i].Content
		return slices.Delete(slices.Clone(fs), i, i+1), kept, nil
	}
	changes, err := parseChanges(e.Changes)
	if err != nil {
		return nil, e, err
	}
	changed := slices.Clone(fs)
	if changed[i].Content, err = changes.apply(fs[i].Content); err != nil {
		return nil, e, misfitError{err}
	}
	kept.Changes, kept.parsed = e.Changes, changes
	return changed, kept, nil
}

// misfitError is a well-formed edit that was made for other files than these.
type misfitError struct{ error }

// checkNames holds the files' names and number to the rule for programs.
func (fs fileSet) checkNames() error {
	names := make([]exercises.File, len(fs))
	for i, f := range fs {
		names[i].Name = f.Name
	}
	return exercises.CheckFiles(names)
}

// cost estimates the work of applying e to these files, in units copied.
// Reading JSON is about sixteen times as slow as copying.
func (fs fileSet) cost(e Edit) int {
	return 16*(len(e.Changes)+len(e.Content)) + fs.length(e.File)
}

func (fs fileSet) length(name string) int {
	if i := fs.index(name); i >= 0 {
		return len(fs[i].Content)
	}
	return 0
}

func (fs fileSet) units() (total int) {
	for _, f := range fs {
		total += len(f.Content)
	}
	return total
}
