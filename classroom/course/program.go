package course

import (
	"cmp"
	"context"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/exercises"
	"sparkler/grader"
)

// DefaultLanguage is the language of code that names none.
const DefaultLanguage = "python"

// Source is a program's text as a caller sends it: one nameless file, or several named ones.
type Source struct {
	Code  *string          `json:"code"`
	Files []exercises.File `json:"files"`
}

// check returns the files, with Code under the name main.
func (s Source) check(main string, limit int) ([]exercises.File, error) {
	files := s.Files
	switch {
	case s.Code != nil && len(files) > 0:
		return nil, classroom.Errorf(classroom.Invalid, `Send "code" or "files", not both.`)
	case s.Code != nil:
		files = []exercises.File{{Name: main, Content: *s.Code}}
	case len(files) == 0:
		return nil, classroom.Errorf(classroom.Invalid, `There is no program: send "code" or "files".`)
	}
	files = exercises.WithoutOutputs(files, limit)
	if err := exercises.CheckSourceLimit(files, limit); err != nil {
		return nil, classroom.Errorf(classroom.TooLarge, "%v", err)
	}
	if err := exercises.CheckFiles(files); err != nil {
		return nil, classroom.Errorf(classroom.Invalid, "%v", err)
	}
	return files, nil
}

// Files returns source as an answer to the exercise, or says why it cannot be one.
func (e Exercise) Files(source Source) ([]exercises.File, error) {
	return source.check(e.Content.AnswerFile(), e.Content.SourceLimit)
}

// Run is a request to run a program, by itself or as an exercise's.
type Run struct {
	Source
	Language string `json:"language"`
	// Exercise, if set, is the slug whose language, data and limits apply.
	Exercise string `json:"exercise"`
}

// Program checks a request to run, and returns what to run.
func (c *Catalog) Program(ctx context.Context, who account.Person, courseID int64, run Run) (grader.Program, error) {
	if run.Exercise == "" {
		language := cmp.Or(run.Language, DefaultLanguage)
		// An unknown language has no usual file name; the grader says what is wrong with it.
		files, err := run.check(cmp.Or(exercises.MainFile(language), "main"), c.SourceLimit)
		return grader.Program{Language: language, Files: files}, err
	}
	exercise, err := c.Exercise(ctx, who, courseID, run.Exercise)
	if err != nil {
		return grader.Program{}, err
	}
	if run.Language != "" && run.Language != exercise.Language {
		return grader.Program{}, classroom.Errorf(classroom.Invalid, "This exercise's language is %s, not %.40q.", exercise.Language, run.Language)
	}
	files, err := exercise.Files(run.Source)
	return grader.NewProgram(exercise.Content, files), err
}
