// Package exercises reads and writes the exercise format and holds the built-in
// course. It treats every folder as untrusted, and it runs nothing: whether a
// solution passes its tests is for the grader to say.
//
// The format is described in docs/exercise-format.md.
package exercises

import "time"

// Exercise is one task with its tests. Its JSON form holds the solution and the
// hidden tests, so it is not for students.
type Exercise struct {
	// ID is the exercise's name in addresses.
	ID       string `json:"id"`
	Title    string `json:"title"`
	Language string `json:"language"`
	// Description is Markdown.
	Description string `json:"description,omitempty"`

	// Template names what its sandboxes start from, as "name" or "name@3". Empty is the usual root.
	Template string `json:"template,omitempty"`

	// Main names the file where the program starts, which is also the name for
	// code that arrives without one. A loaded exercise always has it. A program
	// with a single source file starts there, whatever that file is called.
	Main string `json:"main,omitempty"`
	// Starter is sorted by name. In a loaded exercise it includes Main.
	Starter []File `json:"starter,omitempty"`
	// ReadOnly names the starter files that students may not change, sorted.
	ReadOnly []string `json:"read_only,omitempty"`
	// Solution is sorted by name, and empty when the author gave none.
	Solution []File `json:"solution,omitempty"`
	// UnitFiles are the test framework's files, named as they lie in tests/ and
	// sorted by name. They are put beside the student's files.
	UnitFiles []File `json:"unit_files,omitempty"`
	// Data is sorted by name.
	Data []DataFile `json:"data,omitempty"`
	// Images are the description's pictures, sorted by name. Programs do not see them.
	Images []DataFile `json:"images,omitempty"`

	// PassingScore is the lowest score that passes, from 0 to 100.
	PassingScore float64 `json:"passing_score"`

	// A limit of zero leaves the choice to the server.

	// TimeLimit is the CPU time for each test.
	TimeLimit time.Duration `json:"time_limit,omitempty"`
	// RunTimeLimit is the CPU time for a run from the editor.
	RunTimeLimit time.Duration `json:"run_time_limit,omitempty"`
	// MemoryLimit is in MB.
	MemoryLimit int `json:"memory_limit,omitempty"`
	// DiskLimit is in MB.
	DiskLimit int `json:"disk_limit,omitempty"`
	// OutputLimit is in KB.
	OutputLimit int `json:"output_limit,omitempty"`
	// SourceLimit is in KB, for each file. See CheckSourceLimit.
	SourceLimit int `json:"source_limit,omitempty"`
	// ProcessLimit counts processes and threads.
	ProcessLimit int `json:"process_limit,omitempty"`
	// StackLimit is in MB.
	StackLimit int `json:"stack_limit,omitempty"`
	// Optimize compiles for speed at once, and not only when a test has run out of time.
	Optimize bool `json:"optimize,omitempty"`

	Prompts Prompts `json:"prompts,omitempty"`
	// Hints go from the gentlest to the most revealing.
	Hints []string `json:"hints,omitempty"`
	// Rules is nil unless there is at least one.
	Rules *Rules `json:"rules,omitempty"`
	// Tests have distinct names, and in a loaded exercise their points add up
	// to more than zero. There are none in an exercise that staff mark by hand.
	Tests []Test `json:"tests"`

	// Compare is for the tests that have none of their own.
	Compare    *Compare `json:"compare,omitempty"`
	Checker    *Checker `json:"checker,omitempty"`
	Interactor *Checker `json:"interactor,omitempty"`
	Groups     []Group  `json:"groups,omitempty"`
	// Support is laid over the student's files at grading, and is sorted by name.
	Support []File `json:"support,omitempty"`
	// Wrong is sorted by name.
	Wrong []Labelled `json:"wrong,omitempty"`
	// Reference is set only in a copy that lacks the solution or the hidden tests.
	Reference *Reference `json:"reference,omitempty"`
}

// Test gives a program an input and says what it must print.
type Test struct {
	Name           string  `json:"name"`
	Input          string  `json:"input,omitempty"`
	ExpectedOutput string  `json:"expected_output,omitempty"`
	Points         float64 `json:"points"`
	// Hidden keeps all but the test's name and verdict from students.
	Hidden bool `json:"hidden,omitempty"`

	// Args follow the program's name on its command line.
	Args []string `json:"args,omitempty"`
	// Files lie beside the program for this test alone, and ExpectedFiles must
	// lie there when it has ended. Both are sorted by name.
	Files         []File   `json:"files,omitempty"`
	ExpectedFiles []File   `json:"expected_files,omitempty"`
	Compare       *Compare `json:"compare,omitempty"`
	// Group names one of the exercise's groups.
	Group string `json:"group,omitempty"`
	// Message is the teacher's word to a student who fails the test.
	Message string `json:"message,omitempty"`
	// TimeLimit, if not zero, replaces the exercise's.
	TimeLimit time.Duration `json:"time_limit,omitempty"`
	// Shown is what students see in place of Script or Command.
	Shown string `json:"shown,omitempty"`

	// A test has at most one of the following. With none, it runs the program.

	// Script is built and run in place of the entry file, whose text goes where
	// StudentCode stands. Without such a mark, it starts beside that file.
	Script string `json:"script,omitempty"`
	// Command is run by the shell, beside the student's files.
	Command string `json:"command,omitempty"`
	// Generator makes inputs, on which the program must agree with the solution.
	Generator *Generator `json:"generator,omitempty"`

	Call *Call `json:"call,omitempty"`
	Unit *Unit `json:"unit,omitempty"`
	Cell *Cell `json:"cell,omitempty"`
}

// File is a source file.
type File struct {
	// Name is a relative path with forward slashes.
	Name    string `json:"name"`
	Content string `json:"content"`
}

// DataFile is a file that programs may read under /data, byte for byte as its
// author saved it.
type DataFile struct {
	// Name is a relative path with forward slashes.
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// Prompts says how a test treats an unfinished line that a program prints just
// before it waits for input.
type Prompts string

const (
	// PromptsOptional passes output that matches with its prompts or without
	// them. The zero value means the same.
	PromptsOptional Prompts = "optional"
	// PromptsExact compares the output as it was printed.
	PromptsExact Prompts = "exact"
)
