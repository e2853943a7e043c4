// Package sheet reads rosters from spreadsheets and pasted text, and writes
// grades in the layouts that spreadsheets and learning management systems take.
// It knows no database: matching a roster to a course is left to the caller.
//
// Reading has three steps, so that a person can correct the second: Read makes
// a Table of the bytes, Detect guesses what each column holds, and Roster gives
// the students. Every refusal is a classroom.Error that can be shown.
package sheet

import "sparkler/classroom"

// The limits of what is read.
const (
	// MaxBytes is the size of the largest file.
	MaxBytes = 10 << 20
	// MaxRows is the number of the last row that may hold anything.
	MaxRows = 10_000
	// MaxColumns is the number of the last column that may hold anything.
	MaxColumns = 1_000
	// maxCells bounds rows times columns.
	maxCells = 2_000_000
)

// Table is the cells of a file.
type Table struct {
	// Rows are equally long. Empty rows are kept, so Rows[i] is what a spreadsheet numbers i+1.
	Rows [][]string

	warnings []string
	// widths has the number of cells that each row of a text file was written with.
	widths []int
	// separator is 0 for a workbook and for a plain list.
	separator rune
	workbook  bool
}

// Field is what a column holds. Its text is stable, so it can travel in a form.
type Field string

// The fields.
const (
	Ignore Field = ""
	// Name is a whole name, as "First Last" or "Last, First".
	Name     Field = "name"
	First    Field = "first"
	Last     Field = "last"
	Login    Field = "login"
	Email    Field = "email"
	Number   Field = "number"
	CanvasID Field = "canvas_id"
	Section  Field = "section"
	// Status says whether the student still takes the course.
	Status Field = "status"
	// Score marks a column of scores. There may be many.
	Score Field = "score"
)

// Fields lists every field in the order of a menu.
func Fields() []Field {
	return []Field{Ignore, Name, First, Last, Login, Email, Number, CanvasID, Section, Status, Score}
}

// Label names the field for people. It is empty for a text that is no field.
func (f Field) Label() string {
	return map[Field]string{
		Ignore: "Not used", Name: "Full name", First: "First name", Last: "Last name", Login: "Login",
		Email: "E-mail address", Number: "Student number", CanvasID: "Canvas ID", Section: "Section",
		Status: "Active or not", Score: "Grades (not imported)",
	}[f]
}

// Mapping says how to read a Table.
type Mapping struct {
	// Header is the number of the row with the headings, from 1, or 0 if there is none.
	Header int
	// Columns has a field for each column. Only Ignore, Section and Score may repeat.
	Columns []Field
}

// Reading is what a roster holds.
type Reading struct {
	// Layout is "Canvas", "Moodle", "Blackboard", "Brightspace", "Google Classroom" or empty.
	Layout   string
	Students []Student
	Items    []Item
	Skipped  []Skip
	// Warnings are sentences on what was guessed or had been damaged, such as
	// letters and digits that Excel lost. Show them before anything is saved.
	Warnings []string
}

// Student is one person in a roster. What the file does not say is empty.
type Student struct {
	// Line is the number of their row, from 1.
	Line int
	// Name is never empty in a Reading: without a name it is the login, address or number.
	Name        string
	First, Last string
	Login       string
	Email       string
	// Number is the school's id for them, as text. A spreadsheet may have dropped its leading zeros.
	Number   string
	CanvasID string
	Sections []string
	// Inactive is set for somebody who is suspended, unavailable or has dropped the course.
	Inactive bool
}

// Item is a column of grades.
type Item struct {
	Title string
	// Points is the full mark, or 0 if that is unknown.
	Points float64
	// ID is the learning management system's own id for the column, if any.
	ID string
	// Grades, in a Reading, has one grade for each of its Students. Writing ignores it.
	Grades []Grade
}

// Grade is a cell of an Item.
type Grade struct {
	// Score is nil for no grade, which is not 0.
	Score *float64
	// Text is what stood in place of a score, such as "EX" or "Needs Grading".
	Text string
}

// Skip is a row that holds something, but no student.
type Skip struct {
	Line   int
	Reason string
}

func invalid(format string, args ...any) error {
	return classroom.Errorf(classroom.Invalid, format, args...)
}

func tooLarge(format string, args ...any) error {
	return classroom.Errorf(classroom.TooLarge, format, args...)
}
