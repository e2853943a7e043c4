package grader

import (
	"slices"

	"sparkler/exercises"
	"sparkler/vmm/pool"
)

// Job is a submission with all that grading it takes. It holds the hidden
// tests, so it is not for students.
type Job struct {
	// Program's limits are those of each test.
	Program      Program           `json:"program"`
	Tests        []exercises.Test  `json:"tests"`
	Prompts      exercises.Prompts `json:"prompts,omitempty"`
	PassingScore float64           `json:"passing_score"`
	// Hint is shown for a low score.
	Hint  string           `json:"hint,omitempty"`
	Rules *exercises.Rules `json:"rules,omitempty"`
	// ReadOnly names the teacher's files, to which Rules do not apply.
	ReadOnly []string `json:"read_only,omitempty"`
	// Impatient skips the tests that are left after a time-out, once a score of 100 is
	// out of reach. The score is then too low, so it is for checks and not for students.
	Impatient bool `json:"impatient,omitempty"`
	// ran holds the runs of unit test files that this very program has behind it.
	ran map[string]*fileRun

	// These are the exercise's own.

	Compare    *exercises.Compare `json:"compare,omitempty"`
	Checker    *exercises.Checker `json:"checker,omitempty"`
	Interactor *exercises.Checker `json:"interactor,omitempty"`
	Groups     []exercises.Group  `json:"groups,omitempty"`
	Support    []exercises.File   `json:"support,omitempty"`
	UnitFiles  []exercises.File   `json:"unit_files,omitempty"`
	Optimize   bool               `json:"optimize,omitempty"`
	// Notebook is the starter's, where the program is one.
	Notebook string `json:"notebook,omitempty"`

	// Reference is for generated tests, and Student picks the inputs of those that differ by student.
	Reference *exercises.Reference `json:"reference,omitempty"`
	Student   string               `json:"student,omitempty"`

	// verdictsOnly saves the work of shrinking.
	verdictsOnly bool
	// beside, if set, makes the job's sandbox a companion of that one.
	beside *pool.Lease
}

// NewJob returns the job of grading files against all the exercise's tests.
func NewJob(exercise *exercises.Exercise, files []exercises.File) Job {
	job := Job{Program: NewProgram(exercise, withoutLeftovers(exercise, files)), Tests: exercise.Tests, Prompts: exercise.Prompts, PassingScore: exercise.PassingScore}
	job.Program.Limits.CPU = exercise.TimeLimit
	job.Compare, job.Checker, job.Interactor = exercise.Compare, exercise.Checker, exercise.Interactor
	job.Groups, job.Support, job.Optimize = exercise.Groups, exercise.Support, exercise.Optimize
	job.Rules, job.ReadOnly = exercise.Rules, exercise.ReadOnly
	job.UnitFiles, job.Reference = exercise.UnitFiles, exercises.NewReference(exercise)
	job.Notebook = exercise.StarterNotebook()
	if len(exercise.Hints) > 0 {
		job.Hint = exercise.Hints[0]
	}
	return job
}

// For returns the job with the inputs of one student, whose name must never change.
func (j Job) For(student string) Job {
	j.Student = student
	return j
}

func (j Job) compareOf(test exercises.Test) exercises.Compare {
	return (&exercises.Exercise{Compare: j.Compare, Checker: j.Checker, Interactor: j.Interactor}).CompareOf(test)
}

// VisibleOnly returns a copy of the job without its hidden tests.
func (j Job) VisibleOnly() Job {
	j.UnitFiles = exercises.VisibleUnitFiles(j.UnitFiles, j.Tests)
	j.Tests = slices.DeleteFunc(slices.Clone(j.Tests), func(t exercises.Test) bool { return t.Hidden })
	return j
}
