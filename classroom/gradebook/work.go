package gradebook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom/gradebook/internal/query"
	"sparkler/classroom/submission"
)

// maxPerRead is the most students in one query, which SQLite limits to 32,766 values.
const maxPerRead = 10_000

// handIn is a submission without its files and report.
type handIn struct {
	id, at int64
	score  float64
	status submission.Status
}

// work is what one student has in one exercise.
type work struct {
	// handIns are oldest first.
	handIns  []handIn
	override *Override
}

// eachStudent calls visit for each student in turn, with their work in each of
// the selection's exercises. The slice is used again for the next student.
func (s *selection) eachStudent(ctx context.Context, students []Student, visit func(Student, []work) error) error {
	ids, column := make([]int64, len(s.exercises)), make(map[int64]int, len(s.exercises))
	for i, e := range s.exercises {
		ids[i], column[e.ID] = e.ID, i
	}
	line := make([]work, len(ids))
	for some := range slices.Chunk(students, maxPerRead) {
		packed, overrides, err := s.readWork(ctx, some, ids)
		if err != nil {
			return err
		}
		for _, student := range some {
			for i := range line {
				line[i] = work{handIns: line[i].handIns[:0]}
			}
			if err := unpack(packed[student.ID], column, line); err != nil {
				return err
			}
			for _, row := range overrides[student.ID] {
				line[column[row.ExerciseID]].override = &Override{
					Score: row.Score, Reason: row.Reason, AuthorName: row.AuthorName.String, At: time.UnixMilli(row.CreatedAt),
				}
			}
			if err := visit(student, line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *selection) readWork(ctx context.Context, students []Student, exercises []int64) (map[int64]string, map[int64][]query.ListOverridesRow, error) {
	people := make([]int64, len(students))
	for i, student := range students {
		people[i] = student.ID
	}
	rows, err := s.queries.ListWork(ctx, query.ListWorkParams{People: people, Exercises: exercises})
	if err != nil {
		return nil, nil, err
	}
	packed := make(map[int64]string, len(rows))
	for _, row := range rows {
		packed[row.PersonID] = row.Packed
	}
	set, err := s.queries.ListOverrides(ctx, query.ListOverridesParams{People: people, Exercises: exercises})
	overrides := map[int64][]query.ListOverridesRow{}
	for _, row := range set {
		overrides[row.PersonID] = append(overrides[row.PersonID], row)
	}
	return packed, overrides, err
}

// unpack reads a row of ListWork into the columns of line.
func unpack(packed string, column map[int64]int, line []work) error {
	if packed == "" {
		return nil
	}
	for rest := range strings.SplitSeq(packed, ",") {
		var numbers [4]int64
		for i := range numbers {
			var text string
			var err error
			text, rest, _ = strings.Cut(rest, " ")
			if numbers[i], err = strconv.ParseInt(text, 10, 64); err != nil {
				return fmt.Errorf("read a list of submissions: %w", err)
			}
		}
		w := &line[column[numbers[0]]]
		w.handIns = append(w.handIns, handIn{id: numbers[1], at: numbers[2], score: float64(numbers[3]) / 1e6, status: submission.Status(rest)})
	}
	for _, w := range line {
		slices.SortFunc(w.handIns, func(a, b handIn) int { return cmp.Compare(a.id, b.id) })
	}
	return nil
}
