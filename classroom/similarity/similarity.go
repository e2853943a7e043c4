// Package similarity shows a course's staff which submissions to an exercise are
// alike. It decides whose work is compared and who may look, and it writes
// nothing, so it cannot change a grade. Comparing is left to the grader's package of this name.
package similarity

import (
	"context"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/exercises"
	engine "sparkler/grader/similarity"
)

const (
	// DefaultThreshold is the least similarity that is worth a look.
	DefaultThreshold = engine.DefaultThreshold
	// MaxListed is the most pairs in a Report.
	MaxListed = 500
)

// maxClustered is the most pairs from which clusters are formed. Tests lower it.
var maxClustered = 100_000

// Finder compares the submissions of one database, one class at a time.
type Finder struct {
	db          *db.DB
	courses     *course.Catalog
	assignments *assignment.Store
	// turn bounds the memory and the cores that comparing takes from grading.
	turn chan struct{}
}

// New returns the finder of d.
func New(d *db.DB, courses *course.Catalog) *Finder {
	return &Finder{db: d, courses: courses, assignments: assignment.New(d, courses), turn: make(chan struct{}, 1)}
}

// Scope says whose work is compared.
type Scope struct {
	// CourseID is 0 for the asker's first course.
	CourseID int64
	Slug     string
	// Earlier are the ids of other courses, whose work is compared with this one's.
	Earlier []int64
}

// Term is another course that the asker teaches, and that has the exercise.
type Term struct {
	CourseID int64
	Title    string
	Included bool
}

// Work is one student's submission.
type Work struct {
	SubmissionID, PersonID, CourseID int64
	Name                             string
	SubmittedAt                      time.Time
	// Term is its course's title, and is empty in the present one.
	Term string
	// Removed says that its author is no longer in their course.
	Removed bool
	// Files leaves out the teacher's read-only ones.
	Files []exercises.File
}

// Pair is two submissions that are alike, from 0 to 1.
type Pair struct {
	A, B       *Work
	Similarity float64
}

// Report is what is alike in one exercise.
type Report struct {
	Exercise course.Entry
	Terms    []Term
	// Compared counts the students' submissions, and Staff those that were discounted as the staff's.
	Compared, Staff int
	// Pairs are the most alike of the Total that reach the threshold.
	Pairs []Pair
	Total int
	// Clusters are the groups of three or more that pairs connect, the largest first.
	Clusters [][]*Work
}

// Report returns to a course's staff the pairs that are at least as alike as threshold.
func (f *Finder) Report(ctx context.Context, who account.Person, in Scope, threshold float64) (r Report, err error) {
	err = f.compare(ctx, who, in, nil, func(c *class, compared *engine.Class) error {
		if !(threshold >= 0 && threshold <= 1) {
			return classroom.Errorf(classroom.Invalid, "The threshold must be a number from 0 to 1, such as 0.8.")
		}
		r, err = c.report(ctx, compared, threshold)
		return err
	})
	return r, err
}

func (c *class) report(ctx context.Context, compared *engine.Class, threshold float64) (Report, error) {
	pairs, total, err := compared.Pairs(ctx, threshold, maxClustered)
	r := Report{Exercise: c.exercise, Terms: c.terms, Compared: len(c.works), Staff: c.staff, Total: total}
	for _, p := range pairs[:min(len(pairs), MaxListed)] {
		r.Pairs = append(r.Pairs, Pair{c.works[p.A], c.works[p.B], p.Similarity})
	}
	for _, members := range engine.Clusters(pairs) {
		if len(members) < 3 {
			break
		}
		cluster := make([]*Work, len(members))
		for i, member := range members {
			cluster[i] = c.works[member]
		}
		r.Clusters = append(r.Clusters, cluster)
	}
	return r, err
}

// Comparison is a pair with the parts that match. Their spans index each Work's Files.
type Comparison struct {
	Exercise course.Entry
	Pair
	Matches []engine.Match
}

// Compare returns two students' submissions to staff who may see both. They stand
// for their authors in the class, even if other attempts now count.
func (f *Finder) Compare(ctx context.Context, who account.Person, in Scope, a, b int64) (found Comparison, err error) {
	err = f.compare(ctx, who, in, []int64{a, b}, func(c *class, compared *engine.Class) error {
		index := func(id int64) int {
			return slices.IndexFunc(c.works, func(w *Work) bool { return w.SubmissionID == id })
		}
		i, j := index(a), index(b)
		if i < 0 || j < 0 || i == j {
			return classroom.Errorf(classroom.NotFound, "These are not two students' submissions to this exercise, in the courses that are compared.")
		}
		found = Comparison{Exercise: c.exercise, Pair: Pair{c.works[i], c.works[j], compared.Similarity(i, j)}, Matches: compared.Matches(i, j)}
		return nil
	})
	return found, err
}

func (f *Finder) compare(ctx context.Context, who account.Person, in Scope, wanted []int64, use func(*class, *engine.Class) error) error {
	present, err := f.courses.AsStaff(ctx, who, in.CourseID)
	if err != nil {
		return err
	}
	in.CourseID = present.ID
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	c := &class{Finder: f, who: who, wanted: wanted}
	if err := c.read(ctx, in); err != nil {
		return err
	}
	compared, err := engine.New(ctx, c.submissions, c.given)
	if err != nil {
		return err
	}
	return use(c, compared)
}
