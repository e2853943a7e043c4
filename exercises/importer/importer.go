// Package importer turns other tools' exercises into Sparkler's, and names what
// it cannot carry over. It treats its source as untrusted, and it runs nothing:
// what only a run can tell, such as a time limit, is left to package calibrate.
//
// The formats are described in docs/import.md.
package importer

import (
	"io/fs"
	"time"

	"sparkler/exercises"
)

// formats is the one list of what can be imported. Each is asked about every folder of a source.
var formats = []func(s *search, dir string, entries []fs.DirEntry) (whole bool){
	findICPC,
	findExercism,
	findClassroom,
	findMoodle,
	findNBGrader,
}

// Formats names them for people.
const Formats = "ICPC or Kattis problem packages, Exercism exercises, Moodle XML with CodeRunner questions, GitHub Classroom assignments, and nbgrader source notebooks"

// Options settle what a source leaves open.
type Options struct {
	// Language is the students' language where the source allows several. If it
	// is empty, the source's own solutions decide.
	Language string
	// Locale, such as "sv", picks among a statement's translations.
	Locale string
}

// Item is one exercise of a source, which has been found but not yet read.
type Item struct {
	// Path says where the source has it.
	Path   string
	Format string
	// ID differs from that of every other item of the source.
	ID string

	fsys fs.FS
	// read fills in the draft. Its error is the reason for refusing the item.
	read func(*draft) error
}

// Imported is what became of an Item.
type Imported struct {
	// Exercise is valid, or nil if Refusal says why there is none.
	Exercise *exercises.Exercise `json:"-"`
	Refusal  string              `json:"refusal,omitempty"`
	// Omitted is what Exercise lacks of the original.
	Omitted []Omission `json:"omitted,omitempty"`
	// Remarks are sentences on the choices that were made.
	Remarks []string `json:"remarks,omitempty"`
	// Timing is set if the time limit has to be measured.
	Timing *Timing `json:"-"`
	// Scored names the tests to which a checker gives a number of points, and
	// Unbounded says that the package states no maximum for some of them.
	Scored    []string `json:"-"`
	Unbounded bool     `json:"-"`
	// AcceptsPartial says that the package's verdict is "accepted" for a program that passes any one group.
	AcceptsPartial bool `json:"-"`
}

// Omission is something that was not carried over.
type Omission struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Timing is a package's rule for its time limit: the least multiple of
// Resolution that is Multiplier times the slowest test of an accepted solution.
type Timing struct {
	Multiplier float64
	Resolution time.Duration
	// Exempt names the accepted solutions that do not count.
	Exempt []string
}

// Read converts the item. Its source must still be open.
func (it Item) Read(options Options) Imported {
	d := newDraft(it, options)
	err := it.read(d)
	if err == nil {
		d.Exercise, err = Validate(d.e)
	}
	if err != nil {
		return Imported{Refusal: printable(err.Error())}
	}
	return d.Imported
}
