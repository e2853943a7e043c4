// Package course keeps courses, the roles of their members, and the immutable
// versions of their exercises. It decides who gets which exercise and how much
// of it. Running and grading are left to others.
package course

import (
	"context"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a host need not have the zones
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course/internal/query"
	"sparkler/classroom/db"
)

// maxTitle is the most characters in a course's title.
const maxTitle = 200

// Role is what somebody is in a course.
type Role string

// The roles. An administrator is an Instructor of every course.
const (
	Student    Role = "student"
	Assistant  Role = "assistant"
	Instructor Role = "instructor"
)

// Staff reports whether the role sees the whole class's work.
func (r Role) Staff() bool { return r == Assistant || r == Instructor }

// Course is a course as one person sees it.
type Course struct {
	ID    int64
	Title string
	Role  Role
	// Code is the class code, and is empty for a student.
	Code string
	// Joinable says whether the code admits new students.
	Joinable bool
	// TimeZone is an IANA name.
	TimeZone string
}

// Zone is where the course's dates are typed and shown, and its late days counted.
func (c Course) Zone() *time.Location {
	zone, err := time.LoadLocation(c.TimeZone)
	if err != nil {
		return time.UTC // only names that load are stored
	}
	return zone
}

// Catalog keeps the courses of one database.
type Catalog struct {
	// SourceLimit is the operator's size limit for a file, in KB, where the
	// exercise sets none. Zero is the default. Set it before the first use.
	SourceLimit int

	db       *db.DB
	versions versionCache
}

// New returns the catalog of d.
func New(d *db.DB) *Catalog { return &Catalog{db: d} }

var errNoCourse = classroom.Errorf(classroom.NotFound, "You are not in such a course.")

// Courses lists a person's courses, oldest first. In mid-exam they have only the exam's.
func (c *Catalog) Courses(ctx context.Context, who account.Person) ([]Course, error) {
	rows, err := query.New(c.db).ListCourses(ctx, who.ID)
	if who.InExam() {
		rows = slices.DeleteFunc(rows, func(row query.ListCoursesRow) bool { return row.ID != who.Sitting.CourseID })
	}
	courses := make([]Course, len(rows))
	for i, row := range rows {
		courses[i] = Course{ID: row.ID, Title: row.Title, Role: Role(row.Role), Code: row.Code, Joinable: row.Joinable == 1, TimeZone: row.TimeZone}
	}
	return courses, err
}

// Course returns one of a person's courses, or their first when id is 0.
func (c *Catalog) Course(ctx context.Context, who account.Person, id int64) (Course, error) {
	courses, err := c.Courses(ctx, who)
	if err != nil {
		return Course{}, err
	}
	for _, course := range courses {
		if id == 0 || course.ID == id {
			return course, nil
		}
	}
	return Course{}, errNoCourse
}

// AsStaff is Course for its instructors and assistants alone.
func (c *Catalog) AsStaff(ctx context.Context, who account.Person, id int64) (Course, error) {
	course, err := c.Course(ctx, who, id)
	if err == nil && !course.Role.Staff() {
		return Course{}, classroom.Errorf(classroom.Forbidden, "Only the course's staff can do this.")
	}
	return course, err
}

// AsInstructor is Course for its instructors alone.
func (c *Catalog) AsInstructor(ctx context.Context, who account.Person, id int64) (Course, error) {
	course, err := c.Course(ctx, who, id)
	if err == nil && course.Role != Instructor {
		return Course{}, classroom.Errorf(classroom.Forbidden, "Only the course's instructors can do this.")
	}
	return course, err
}

// Create makes an empty course. Only an administrator may.
func (c *Catalog) Create(ctx context.Context, who account.Person, title string) (Course, error) {
	if !who.Admin {
		return Course{}, classroom.Errorf(classroom.Forbidden, "Only an administrator can make a course.")
	}
	title = strings.TrimSpace(title)
	if title == "" || utf8.RuneCountInString(title) > maxTitle {
		return Course{}, classroom.Errorf(classroom.Invalid, "Give the course a title of at most %d characters.", maxTitle)
	}
	made := Course{Title: title, Role: Instructor, Code: account.NewClassCode(), Joinable: true, TimeZone: "UTC"}
	err := c.db.Write(ctx, func(tx *db.Tx) (err error) {
		made.ID, err = query.New(tx).CreateCourse(ctx, query.CreateCourseParams{Title: title, Code: made.Code, Now: c.db.Now().UnixMilli()})
		return err
	})
	return made, err
}

// SetRole adds a person to a course or changes their role. Only its instructors may.
func (c *Catalog) SetRole(ctx context.Context, who account.Person, courseID, personID int64, role Role) error {
	if role != Student && !role.Staff() {
		return classroom.Errorf(classroom.Invalid, "There is no role %q.", role)
	}
	return c.db.Write(ctx, func(tx *db.Tx) error {
		changed, err := query.New(tx).SetRole(ctx, query.SetRoleParams{
			Viewer: who.ID, CourseID: courseID, PersonID: personID, Role: string(role), Now: c.db.Now().UnixMilli(),
		})
		if err == nil && changed == 0 {
			return classroom.Errorf(classroom.NotFound, "There is no such person, or you do not instruct that course.")
		}
		return err
	})
}
