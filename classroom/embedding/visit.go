package embedding

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/embedding/internal/query"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

const (
	// owner is the one name under which all visitors take turns for sandboxes.
	owner = "visitors"
	// maxTurn bounds a run or all the tests by the clock.
	maxTurn  = time.Minute
	maxInput = 64 << 10
	// maxOutput has room for the largest plot, in base64.
	maxOutput = 512 << 10
)

// maxRunTime is the CPU time of a run. Tests lower it.
var maxRunTime = 5 * time.Second

var (
	errOff     = classroom.Errorf(classroom.NotFound, "This is not available. Its instructor may have turned embedding off.")
	errTooLong = classroom.Errorf(classroom.Invalid, "The program took too long, and was stopped.")
)

// Embedded is what an embedding shows to anybody.
type Embedded struct {
	Sites []string
	// Exercise has no solution and only the visible tests. It is nil for snippets.
	Exercise  *exercises.Exercise
	versionID int64
}

// Find returns the embedding with a token, while it is on.
func (s *Store) Find(ctx context.Context, token string) (Embedded, error) {
	row, err := query.New(s.db).FindEmbedding(ctx, token)
	if errors.Is(err, sql.ErrNoRows) || err == nil && row.ExerciseID.Valid != row.VersionID.Valid {
		return Embedded{}, errOff
	}
	e := Embedded{Sites: strings.Fields(row.Sites), versionID: row.VersionID.Int64}
	if err == nil && row.VersionID.Valid {
		e.Exercise, err = s.courses.StudentsVersion(ctx, e.versionID)
	}
	return e, err
}

// Image returns a picture of an embedded exercise's description.
func (s *Store) Image(ctx context.Context, e Embedded, name string) ([]byte, error) {
	if e.Exercise == nil {
		return nil, errOff
	}
	whole, err := s.courses.Version(ctx, e.versionID)
	if err != nil {
		return nil, err
	}
	for _, image := range whole.Images {
		if image.Name == name {
			return image.Content, nil
		}
	}
	return nil, classroom.Errorf(classroom.NotFound, "The exercise has no image %.80q.", name)
}

// Run runs the program of a visitor from a network's address. The language is a snippet's: an exercise has its own.
// The output has the program's pictures in it.
func (s *Store) Run(ctx context.Context, address string, e Embedded, language string, source course.Source, stdin string) (result grader.RunResult, err error) {
	if len(stdin) > maxInput {
		return result, classroom.Errorf(classroom.TooLarge, "The input can have at most %d KB.", maxInput>>10)
	}
	var program grader.Program
	if e.Exercise == nil {
		program, err = s.courses.Program(ctx, account.Person{}, 0, course.Run{Source: source, Language: language})
	} else {
		var files []exercises.File
		files, err = course.Exercise{Content: e.Exercise}.Files(source)
		program = grader.NewProgram(e.Exercise, files)
	}
	if err != nil {
		return result, err
	}
	program.Limits.CPU, program.Limits.Output, program.Pictures = maxRunTime, maxOutput, true
	err = s.inTurn(ctx, address, func(ctx context.Context) (err error) {
		result, err = s.grader.Run(ctx, owner, program, stdin)
		return err
	})
	return result, err
}

// Check tries a visitor's program on the visible tests.
func (s *Store) Check(ctx context.Context, address string, e Embedded, source course.Source) (result grader.Result, err error) {
	if e.Exercise == nil || len(e.Exercise.Tests) == 0 {
		return result, classroom.Errorf(classroom.Invalid, "There are no visible tests to try.")
	}
	files, err := course.Exercise{Content: e.Exercise}.Files(source)
	if err != nil {
		return result, err
	}
	err = s.inTurn(ctx, address, func(ctx context.Context) (err error) {
		result, err = s.grader.Grade(ctx, owner, pool.Batch, grader.NewJob(e.Exercise, files))
		return err
	})
	return result.ForStudent(), err
}

func (s *Store) inTurn(ctx context.Context, address string, work func(context.Context) error) error {
	return s.line.do(ctx, address, func() error {
		turn, cancel := context.WithTimeout(ctx, vmm.Scale(maxTurn))
		defer cancel()
		err := work(turn)
		if err != nil && errors.Is(turn.Err(), context.DeadlineExceeded) {
			return errTooLong
		}
		return err
	})
}
