package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"sparkler/exercises"
)

const (
	classroomFormat   = "GitHub Classroom"
	autogradingFile   = ".github/classroom/autograding.json"
	classroomWorkflow = ".github/workflows/classroom.yml"
	maxTestTime       = 300 * time.Second
)

// autograding is one test, in the words of autograding.json.
type autograding struct {
	Name, Setup, Run, Input, Output, Comparison string
	// Timeout is in minutes.
	Timeout, Points looseNumber
}

// looseNumber is a number, with or without quotes. It is "" for null.
type looseNumber string

func (n *looseNumber) UnmarshalJSON(data []byte) error {
	if *n = looseNumber(strings.Trim(string(data), `" `)); *n == "null" {
		*n = ""
	}
	return nil
}

func (n looseNumber) value(fallback float64) (float64, error) {
	if n == "" {
		return fallback, nil
	}
	value, err := strconv.ParseFloat(string(n), 64)
	if err != nil || !(value >= 0 && value <= 1e6) {
		return 0, fmt.Errorf("%.40q is not a number from 0 to 1000000", string(n))
	}
	return value, nil
}

var autogradingTests = regexp.MustCompile(`(?s)"tests"\s*:.*"run"\s*:`)

func findClassroom(s *search, dir string, entries []fs.DirEntry) bool {
	if has(entries, ".github") {
		workflow, _ := s.text(path.Join(dir, classroomWorkflow), maxConfigBytes) // Most repositories have none.
		file := autogradingFile
		if graderAction.MatchString(workflow) {
			file = classroomWorkflow
		}
		if s.exists(path.Join(dir, file)) {
			s.add(classroomFormat, dir, dir, s.folderName(dir), func(d *draft) error { return d.classroom(file, true) })
			return true
		}
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.Name() != path.Base(autogradingFile) {
			// A file that was sent alone may have been given any name.
			if dir != "." || len(entries) > 1 || path.Ext(name) != ".json" {
				continue
			}
			if text, _ := s.text(name, maxConfigBytes); !autogradingTests.MatchString(text) {
				continue
			}
		}
		s.add(classroomFormat, dir, name, s.folderName(dir), func(d *draft) error { return d.classroom(entry.Name(), len(entries) > 1) })
		return true
	}
	return false
}

func (d *draft) classroom(file string, withRepository bool) error {
	text, err := d.readText(file, maxConfigBytes)
	if err != nil {
		return err
	}
	var config struct{ Tests []autograding }
	if file == classroomWorkflow {
		config.Tests, err = d.workflowTests(text)
	} else {
		err = json.Unmarshal([]byte(text), &config)
	}
	if err != nil {
		return fmt.Errorf("%s is not valid: %w", file, err)
	}
	if len(config.Tests) == 0 {
		return errors.New(file + " has no tests")
	}
	// Where no test has points, each counts the same.
	fallback := 1.0
	if slices.ContainsFunc(config.Tests, func(t autograding) bool { points, _ := t.Points.value(0); return points > 0 }) {
		fallback = 0
	}
	var commands []string
	for i, t := range config.Tests {
		t.Name = cmp.Or(label(t.Name), fmt.Sprintf("Test %d", i+1))
		if err := d.classroomTest(t, fallback); err != nil {
			return fmt.Errorf("the test %q: %w", t.Name, err)
		}
		commands = append(commands, t.Setup, t.Run)
	}
	if !withRepository {
		d.omit("the starter, the description and the files that the tests run", "%s came without its repository", file)
	}
	return d.classroomFiles(file, strings.Join(commands, "\n"))
}

var classroomRules = map[string]exercises.Rule{
	"": exercises.RuleContains, "included": exercises.RuleContains, "contains": exercises.RuleContains,
	"exact": exercises.RuleClassroomExact, "regex": exercises.RuleClassroomRegex,
}

var (
	installer = regexp.MustCompile(`^\s*(sudo( -\w+)* +)?((python[\d.]* -m )?pip[\d.]* install|apt(-get)? |npm (install|ci|i)\b|yarn( install|\s*$)|conda install|curl |wget )[^|;&]*$`)
	buildTool = regexp.MustCompile(`\b(mvnw?|gradlew?|npm|npx|yarn|docker|dotnet)\b`)
	nextStep  = regexp.MustCompile(`[^\n;]*?(&&|;|\n|$)`)
)

func (d *draft) classroomTest(t autograding, fallback float64) error {
	rule, known := classroomRules[t.Comparison]
	minutes, timeoutErr := t.Timeout.value(1)
	points, pointsErr := t.Points.value(0)
	switch {
	case strings.TrimSpace(t.Run) == "":
		return errors.New(`it has no "run"`)
	case !known:
		return fmt.Errorf("its comparison is %.40q, and should be exact, included or regex", t.Comparison)
	case timeoutErr != nil || pointsErr != nil:
		return cmp.Or(timeoutErr, pointsErr)
	case t.Input == "" && t.Output == "":
		rule = exercises.RuleExitCode
	}
	limit := time.Duration(cmp.Or(minutes, 1) * float64(time.Minute)).Round(time.Second)
	if limit > maxTestTime {
		d.omit(fmt.Sprintf("the timeout of %g minutes", minutes), "a test has at most %g seconds of CPU", maxTestTime.Seconds())
	}
	command := d.withoutInstalls(t.Run)
	if setup := d.withoutInstalls(t.Setup); setup != "" {
		// Classroom gives the setup a shell of its own, so its cd or exit does not reach the test.
		command = fmt.Sprintf("( %s\n) >&2 </dev/null || exit\n%s", setup, command)
	}
	if tool := buildTool.FindString(command); tool != "" {
		d.omit("what "+tool+" would download", "sandboxes have no network; the tests that use it may need another command")
	}
	d.addTest(exercises.Test{
		Name: t.Name, Command: cmp.Or(command, "true"), Shown: t.Run, Input: t.Input, ExpectedOutput: t.Output, Points: cmp.Or(points, fallback),
		Compare: &exercises.Compare{Rule: rule}, TimeLimit: min(max(limit, time.Second), maxTestTime),
	})
	return nil
}

// withoutInstalls puts a command that does nothing in place of each that needs the network.
func (d *draft) withoutInstalls(command string) string {
	kept := false
	command = nextStep.ReplaceAllStringFunc(command, func(step string) string {
		text := strings.TrimRight(step, "&;\n")
		if !installer.MatchString(text) {
			kept = kept || strings.TrimSpace(text) != ""
			return step
		}
		d.omit("the command "+label(text), "sandboxes have no network; install what it fetched on the server")
		return "true " + step[len(text):]
	})
	if !kept {
		return ""
	}
	return strings.TrimSpace(command)
}

var graderAction = regexp.MustCompile(`autograding-(io|command|python)-grader`)

// workflowTests reads the newer form, in which each test is a step.
func (d *draft) workflowTests(text string) ([]autograding, error) {
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct {
				Name, Uses, Run string
				With            map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(text), &workflow); err != nil {
		return nil, err
	}
	var tests []autograding
	for _, job := range slices.Sorted(maps.Keys(workflow.Jobs)) {
		for _, step := range workflow.Jobs[job].Steps {
			kind, with := graderAction.FindStringSubmatch(step.Uses), step.With
			if kind == nil {
				if !strings.HasPrefix(step.Uses, "actions/checkout") && !strings.Contains(step.Uses, "grading-reporter") {
					d.omit("the step "+label(cmp.Or(step.Name, step.Uses, step.Run)), "only Classroom's own graders are carried over")
				}
				continue
			}
			t := autograding{
				Name: cmp.Or(with["test-name"], step.Name), Setup: with["setup-command"], Run: with["command"], Input: with["input"],
				Output: with["expected-output"], Comparison: with["comparison-method"], Timeout: looseNumber(with["timeout"]), Points: looseNumber(with["max-score"]),
			}
			if kind[1] == "python" {
				t.Run = "pytest"
				d.omit("partial credit for "+label(t.Name), "its points are given when every case passes; make it a unit test to have points for each")
			}
			tests = append(tests, t)
		}
	}
	return tests, nil
}
