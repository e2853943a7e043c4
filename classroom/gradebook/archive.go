package gradebook

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/sheet"
	"sparkler/classroom/submission"
	"sparkler/exercises"
)

// minDeflated is the size below which compressing a file costs time and saves nothing.
const minDeflated = 256

// Archive is the submissions that a filter picked, ready to be written.
type Archive struct {
	View
	from         *selection
	everyAttempt bool
}

// Archive picks submissions for the course's staff: every attempt, or the one
// that counts in each exercise, which is the newest where none is graded yet.
func (b *Book) Archive(ctx context.Context, who account.Person, f Filter, everyAttempt bool) (Archive, error) {
	s, err := b.pick(ctx, who, f, 0)
	if err != nil {
		return Archive{}, err
	}
	return Archive{View: s.View, from: s, everyAttempt: everyAttempt}, nil
}

// entry is a submission on its way into the archive.
type entry struct {
	Attempt
	folder   string
	group    string
	exercise assignment.Item
	cell     Cell
}

// packer writes one archive.
type packer struct {
	Archive
	zip     *zip.Writer
	zone    *time.Location
	folders []string // one for each exercise
	index   [][]string
	// marked says that staff mark one of the exercises, which gives the index a column.
	marked bool
}

// Write streams a zip with a folder for each student, exercise and attempt, and
// index.csv. It holds a few programs at a time, and no connection while it writes.
func (a Archive) Write(ctx context.Context, w io.Writer) error {
	p := &packer{Archive: a, zip: zip.NewWriter(w), zone: a.Course.Zone(), index: [][]string{{
		"Folder", "Name", "Login", "Email", "Student number", "Sections", "Assignment", "Exercise", "Submission", "Attempt",
		"Submitted", "Status", "Test score", "Days late", "Score after penalty", "Counts", "Override", "Renamed files",
	}}}
	if p.marked = slices.ContainsFunc(a.from.exercises, func(e assignment.Item) bool { return a.from.plan.Terms(0, e.ID).Marking != nil }); p.marked {
		p.index[0] = append(p.index[0], "Mark")
	}
	taken := names{}
	for _, e := range a.from.exercises {
		p.folders = append(p.folders, taken.claim(safeName(e.Slug, maxFolderName)))
	}
	err := a.from.eachStudent(ctx, a.from.students, func(student Student, line []work) error {
		for some := range slices.Chunk(p.entries(student, line), maxReadAtOnce) {
			if err := p.pack(ctx, student, some); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	index, err := p.zip.CreateHeader(&zip.FileHeader{Name: "index.csv", Method: zip.Deflate, Modified: a.from.now.In(p.zone)})
	if err != nil {
		return err
	}
	if err := sheet.WriteRows(index, p.index); err != nil {
		return err
	}
	return p.zip.Close()
}

func (p *packer) entries(student Student, line []work) (entries []entry) {
	home, column := studentFolder(student), 0
	for _, g := range p.Groups {
		for _, e := range g.Exercises {
			w, folder := line[column], home+"/"+p.folders[column]
			column++
			cell := p.from.cell(student.ID, e, w)
			for i, a := range p.from.attempts(student.ID, e, w) {
				next := entry{Attempt: a, folder: folder, group: g.Title, exercise: e, cell: cell}
				switch {
				case p.everyAttempt && a.Status == submission.Held:
					next.folder += fmt.Sprintf("/held-%d", a.SubmissionID)
				case p.everyAttempt:
					next.folder += fmt.Sprintf("/attempt-%d", a.Number)
				case a.SubmissionID == cell.Shown():
				case cell.Shown() != 0 || i < len(w.handIns)-1:
					continue
				}
				entries = append(entries, next)
			}
		}
	}
	return entries
}

func (p *packer) pack(ctx context.Context, student Student, entries []entry) error {
	ids := make([]int64, len(entries))
	for i, e := range entries {
		ids[i] = e.SubmissionID
	}
	rows, err := p.from.queries.ListFiles(ctx, ids)
	if err != nil {
		return err
	}
	for _, row := range rows {
		e := entries[slices.Index(ids, row.ID)]
		var files []exercises.File
		if err := json.Unmarshal([]byte(row.Files), &files); err != nil {
			return fmt.Errorf("read the files of submission %d: %w", row.ID, err)
		}
		renamed, err := p.writeFiles(e, files)
		if err != nil {
			return err
		}
		p.index = append(p.index, p.describe(student, e, renamed))
	}
	return nil
}

func (p *packer) writeFiles(e entry, files []exercises.File) (renamed []string, err error) {
	given := make([]string, len(files))
	for i, file := range files {
		given[i] = file.Name
	}
	for i, name := range filePaths(given) {
		if name != given[i] {
			renamed = append(renamed, given[i]+" → "+name)
		}
		header := &zip.FileHeader{Name: e.folder + "/" + name, Modified: e.At.In(p.zone)}
		if len(files[i].Content) >= minDeflated {
			header.Method = zip.Deflate
		}
		w, err := p.zip.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(w, files[i].Content); err != nil {
			return nil, err
		}
	}
	return renamed, nil
}

func (p *packer) describe(s Student, e entry, renamed []string) []string {
	var raw, score, override, mark string
	counts := "no"
	if e.Status == submission.Graded && !e.Untested {
		raw = decimal(e.Tests)
	}
	if e.Status == submission.Graded && !e.Unmarked {
		score = decimal(e.Score)
	}
	if e.Mark != nil {
		mark = decimal(*e.Mark)
	}
	if e.SubmissionID == e.cell.Earned.SubmissionID {
		counts = "yes"
	}
	if e.cell.Overridden {
		override = decimal(e.cell.Score)
	}
	row := []string{
		e.folder, s.Name, s.Login, s.Email, s.Number, strings.Join(s.Sections, "; "), e.group, e.exercise.Title,
		strconv.FormatInt(e.SubmissionID, 10), strconv.Itoa(e.Number), e.At.In(p.zone).Format(time.RFC3339), string(e.Status),
		raw, strconv.Itoa(e.LateDays), score, counts, override, strings.Join(renamed, ", "),
	}
	if p.marked {
		row = append(row, mark)
	}
	return row
}
