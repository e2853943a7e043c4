package notebook

import "slices"

// Merged is a cell of the notebook that is graded.
type Merged struct {
	Cell
	// Teachers says that the cell is the teacher's, whatever the student had in its place.
	Teachers bool
}

// Merge returns the student's cells with the teacher's locked ones in them: each
// once, in the teacher's order and words. One that is missing goes in as late
// as that order allows, and a copy of one is the student's own. tested adds
// to the locked cells, by key.
func Merge(teacher, student *Notebook, tested []string) []Merged {
	var merged []Merged
	own, given := 0, 0
	// The last pair stands for the ends of both.
	for _, p := range append(align(teacher.Cells, student.Cells), pair{len(teacher.Cells), len(student.Cells)}) {
		for ; own < p.student; own++ {
			merged = append(merged, Merged{Cell: student.Cells[own]})
		}
		for ; given <= p.teacher && given < len(teacher.Cells); given++ {
			if c := teacher.Cells[given]; c.IsLocked() || slices.Contains(tested, c.Key()) {
				merged = append(merged, Merged{Cell: c, Teachers: true})
				if given == p.teacher {
					own++
				}
			}
		}
	}
	return merged
}

// pair holds the places of one cell in two notebooks.
type pair struct{ teacher, student int }

// align returns the pairs, in the order of both lists, that are most alike in all.
func align(teacher, student []Cell) (pairs []pair) {
	best := make([][]int32, len(teacher)+1)
	for i := range best {
		best[i] = make([]int32, len(student)+1)
	}
	for i, t := range slices.Backward(teacher) {
		for j, s := range slices.Backward(student) {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+likeness(t, s))
		}
	}
	for i, j := 0, 0; i < len(teacher) && j < len(student); {
		switch best[i][j] {
		case best[i][j+1]:
			j++
		case best[i+1][j]:
			i++
		default:
			pairs = append(pairs, pair{i, j})
			i, j = i+1, j+1
		}
	}
	return pairs
}

// likeness looks at the text too, since a pasted cell keeps its metadata and some editors drop it all.
func likeness(teacher, student Cell) (score int32) {
	for _, texts := range [][2]string{{teacher.Grading.ID, student.Grading.ID}, {teacher.ID, student.ID}, {teacher.Source, student.Source}} {
		if texts[0] != "" && texts[0] == texts[1] {
			score++
		}
	}
	return score
}
