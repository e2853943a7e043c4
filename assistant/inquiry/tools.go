package inquiry

import (
	"context"
	_ "embed" // for the tools' descriptions
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"sparkler/assistant"
	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/gradebook"
	"sparkler/classroom/marking"
	"sparkler/classroom/submission"
)

//go:embed tools.json
var toolsText []byte

var described = func() (tools map[string]struct {
	Description string
	Parameters  json.RawMessage
}) {
	if err := json.Unmarshal(toolsText, &tools); err != nil {
		panic(err)
	}
	return tools
}()

// view is a course as one person may read it. No argument of a tool names a course or an asker.
type view struct {
	*Clerk
	who      account.Person
	courseID int64
	// read says that a tool has answered.
	read atomic.Bool
}

type arguments struct {
	Topic     string `json:"topic"`
	Exercise  string `json:"exercise"`
	StudentID int64  `json:"student_id"`
}

// row is an object in a tool's answer.
type row map[string]any

func (v *view) tools() []assistant.Tool {
	return []assistant.Tool{
		v.tool("exercises", v.exercises), v.tool("students", v.students), v.tool("results", v.results),
		v.tool("failing_tests", v.failingTests), v.tool("last_submission", v.lastSubmission),
	}
}

func (v *view) tool(name string, read func(context.Context, arguments) (any, error)) assistant.Tool {
	return assistant.Tool{
		Name: name, Description: described[name].Description, Parameters: described[name].Parameters,
		Call: func(ctx context.Context, text json.RawMessage) (any, error) {
			var args arguments
			if err := json.Unmarshal(text, &args); err != nil {
				return nil, classroom.Errorf(classroom.Invalid, "The arguments cannot be read: %v.", err)
			}
			// The asker may have lost their role since they asked.
			if _, err := v.Courses.AsStaff(ctx, v.who, v.courseID); err != nil {
				return nil, err
			}
			answer, err := read(ctx, args)
			if err == nil {
				v.read.Store(true)
			}
			return answer, err
		},
	}
}

// entry is a published exercise.
type entry struct {
	Slug       string     `json:"exercise"`
	Title      string     `json:"title"`
	Language   string     `json:"language"`
	Assignment string     `json:"assignment"`
	Due        *time.Time `json:"due"`
}

func (v *view) entries(ctx context.Context) ([]entry, error) {
	own, err := v.Submissions.Progress(ctx, v.who, v.courseID, 0)
	list := make([]entry, len(own.Exercises))
	for i, s := range own.Exercises {
		list[i] = entry{Slug: s.Slug, Title: s.Title, Language: s.Language}
		for _, a := range own.Assignments {
			if a.ID == s.Terms.AssignmentID {
				if list[i].Assignment = a.Title; !a.Due.IsZero() {
					list[i].Due = new(a.Due.UTC())
				}
			}
		}
	}
	return list, err
}

func (v *view) exercises(ctx context.Context, _ arguments) (any, error) { return v.entries(ctx) }

func (v *view) students(ctx context.Context, _ arguments) (any, error) {
	students, err := v.Grades.Students(ctx, v.who, v.courseID)
	rows := make([]row, len(students))
	for i, s := range students {
		rows[i] = row{"student_id": s.ID, "student": s.Name, "sections": append([]string{}, s.Sections...)}
	}
	return rows, err
}

// about returns the ids of the exercises on a topic. None is an error, or an empty list would read as "nobody".
func (v *view) about(ctx context.Context, topic string) (slugs []string, err error) {
	entries, err := v.entries(ctx)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, e := range entries {
		if e.Slug == topic {
			return []string{topic}, nil
		}
		if all = append(all, e.Slug); strings.Contains(strings.ToLower(e.Slug+"\n"+e.Title+"\n"+e.Assignment), strings.ToLower(topic)) {
			slugs = append(slugs, e.Slug)
		}
	}
	if len(slugs) == 0 {
		return nil, classroom.Errorf(classroom.NotFound, "No exercise matches %.80q. The course has: %.2000s", topic, strings.Join(all, ", "))
	}
	return slugs, nil
}

// pick returns the student with an id, or all for 0.
func (v *view) pick(ctx context.Context, id int64) ([]gradebook.Student, error) {
	students, err := v.Grades.Students(ctx, v.who, v.courseID)
	if err != nil || id == 0 {
		return students, err
	}
	if students = slices.DeleteFunc(students, func(s gradebook.Student) bool { return s.ID != id }); len(students) == 0 {
		return nil, classroom.Errorf(classroom.NotFound, "There is no such student in this course.")
	}
	return students, nil
}

func (v *view) results(ctx context.Context, args arguments) (any, error) {
	slugs, err := v.about(ctx, args.Topic)
	if err != nil {
		return nil, err
	}
	students, err := v.pick(ctx, args.StudentID)
	if err != nil {
		return nil, err
	}
	rows := []row{}
	for _, student := range students {
		progress, err := v.Submissions.Progress(ctx, v.who, v.courseID, student.ID)
		if err != nil {
			return nil, err
		}
		for _, s := range progress.Exercises {
			if !slices.Contains(slugs, s.Slug) {
				continue
			}
			r := row{
				"student_id": student.ID, "student": student.Name, "exercise": s.Slug,
				"attempts": s.Attempts, "passed": s.Completed, "best_score": s.BestScore, "grade": nil, "late_days": 0,
			}
			if grade, ok := s.Counted(); ok {
				r["grade"] = grade
			}
			if s.Grade != nil {
				r["late_days"] = s.Grade.LateDays
			}
			rows = append(rows, r)
		}
	}
	return rows, nil
}

func (v *view) failingTests(ctx context.Context, args arguments) (any, error) {
	analysis, err := v.Grades.Exercise(ctx, v.who, gradebook.Filter{CourseID: v.courseID, Slug: args.Exercise})
	rows := make([]row, len(analysis.Failures))
	for i, f := range analysis.Failures {
		names := make([]string, len(f.Students))
		for j, o := range f.Students {
			names[j] = o.Student.Name
		}
		rows[i] = row{"test": f.Name, "hidden": f.Hidden, "students": names}
	}
	return rows, err
}

func (v *view) lastSubmission(ctx context.Context, args arguments) (any, error) {
	if args.StudentID == 0 || args.Exercise == "" {
		return nil, classroom.Errorf(classroom.Invalid, "Name one student and one exercise.")
	}
	if _, err := v.pick(ctx, args.StudentID); err != nil {
		return nil, err
	}
	// Code beside a name would tell a marker whose script is whose.
	marked, err := v.Marks.Exercise(ctx, v.who, marking.Place{CourseID: v.courseID, Slug: args.Exercise})
	if err != nil {
		return nil, err
	}
	if r := marked.Rubric; r != nil && r.Anonymous && !r.Released {
		return nil, classroom.Errorf(classroom.Forbidden, "This exercise is marked anonymously, so its code is closed until the marks are released.")
	}
	receipts, err := v.Submissions.List(ctx, v.who, submission.Filter{CourseID: v.courseID, PersonID: args.StudentID, Slug: marked.Slug})
	if err != nil || len(receipts) == 0 {
		return nil, err
	}
	s, err := v.Submissions.Get(ctx, v.who, receipts[0].ID)
	if err != nil {
		return nil, err
	}
	answer, tests := row{"submitted_at": s.SubmittedAt.UTC(), "score": nil, "files": s.Files}, []row{}
	if s.Result != nil {
		answer["score"] = s.Score
		for _, t := range s.Result.Tests {
			tests = append(tests, row{"test": t.Name, "verdict": t.Verdict})
		}
	}
	answer["tests"] = tests
	return answer, nil
}
