package gradebook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/grader"
)

// maxReadAtOnce is how many reports or programs are in memory together.
const maxReadAtOnce = 32

// Analysis is how a class did in one exercise. Each student is in it once, by the attempt that counts.
type Analysis struct {
	View
	Exercise assignment.Item
	// Bands[i] holds those with a score from 10*i up to the next ten. The last is full marks.
	Bands [11][]Outcome
	// Ungraded holds those with no grade.
	Ungraded []Outcome
	// Graded counts those in Bands, over whom Mean and Median are.
	Graded       int
	Mean, Median float64
	// Tested counts those with a graded attempt, whom Failures is about.
	Tested int
	// Failures holds the tests that anybody fails, the most failed first.
	Failures []Failure
}

// Outcome is one student's standing in an Analysis.
type Outcome struct {
	Student Student
	Cell
	// Verdict is set in a Failure.
	Verdict grader.Verdict
}

// Failure is a test and those who fail it. Tests of different versions are one if their names are.
type Failure struct {
	Name     string
	Hidden   bool
	Students []Outcome
}

// Exercise analyses the exercise that the filter's Slug names, for the course's staff.
func (b *Book) Exercise(ctx context.Context, who account.Person, f Filter) (Analysis, error) {
	if f.Slug == "" || f.Everything {
		return Analysis{}, classroom.Errorf(classroom.Invalid, "Name one exercise.")
	}
	s, err := b.pick(ctx, who, f, 0)
	if err != nil {
		return Analysis{}, err
	}
	a := Analysis{View: s.View, Exercise: s.exercises[0]}
	var scores []float64
	var tested []Outcome
	err = s.eachStudent(ctx, s.students, func(student Student, line []work) error {
		o := Outcome{Student: student, Cell: s.cell(student.ID, a.Exercise, line[0])}
		if o.Shown() != 0 {
			tested = append(tested, o)
		}
		if !o.Graded {
			a.Ungraded = append(a.Ungraded, o)
			return nil
		}
		band := min(max(int(o.Score/10), 0), len(a.Bands)-1)
		a.Bands[band], scores = append(a.Bands[band], o), append(scores, o.Score)
		return nil
	})
	if err != nil {
		return Analysis{}, err
	}
	a.Graded, a.Tested = len(scores), len(tested)
	if n := len(scores); n > 0 {
		slices.Sort(scores)
		for _, score := range scores {
			a.Mean += score
		}
		a.Mean, a.Median = a.Mean/float64(n), (scores[(n-1)/2]+scores[n/2])/2
	}
	a.Failures, err = s.failures(ctx, tested)
	return a, err
}

func (s *selection) failures(ctx context.Context, tested []Outcome) ([]Failure, error) {
	var failures []Failure
	index := map[string]int{}
	for some := range slices.Chunk(tested, maxReadAtOnce) {
		verdicts, err := s.readVerdicts(ctx, some)
		if err != nil {
			return nil, err
		}
		for _, o := range some {
			for _, test := range verdicts[o.Shown()] {
				if test.Verdict == grader.Passed || test.Verdict == grader.Skipped {
					continue
				}
				if _, known := index[test.Name]; !known {
					index[test.Name], failures = len(failures), append(failures, Failure{Name: test.Name, Hidden: test.Hidden})
				}
				f := &failures[index[test.Name]]
				if n := len(f.Students); n == 0 || f.Students[n-1].Student.ID != o.Student.ID {
					o.Verdict = test.Verdict
					f.Students = append(f.Students, o)
				}
			}
		}
	}
	slices.SortStableFunc(failures, func(a, b Failure) int { return cmp.Compare(len(b.Students), len(a.Students)) })
	return failures, nil
}

// readVerdicts returns the tests of each counted attempt, by its id.
func (s *selection) readVerdicts(ctx context.Context, outcomes []Outcome) (map[int64][]grader.TestResult, error) {
	ids := make([]int64, len(outcomes))
	for i, o := range outcomes {
		ids[i] = o.Shown()
	}
	rows, err := s.queries.ListReports(ctx, ids)
	tests := make(map[int64][]grader.TestResult, len(rows))
	for _, row := range rows {
		var report grader.Result
		if err := json.Unmarshal([]byte(row.Report), &report); err != nil {
			return nil, fmt.Errorf("read the result of submission %d: %w", row.SubmissionID, err)
		}
		tests[row.SubmissionID] = report.Tests
	}
	return tests, err
}
