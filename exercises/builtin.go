package exercises

import (
	"embed"
	"io/fs"
)

// The go tool refuses C and C++ files that lie beside Go files, so there must be
// no Go file under course.
//
//go:embed course
var course embed.FS

// Builtin returns the built-in course in teaching order. Each call returns
// values of its own.
func Builtin() ([]*Exercise, error) {
	fsys, err := fs.Sub(course, "course")
	if err != nil {
		return nil, err
	}
	return loadTree(fsys, "", ".")
}
