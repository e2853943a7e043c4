package grader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/literal"
	"sparkler/grader/compare"
	"sparkler/vmm"
)

// callCase is a function test with its values read.
type callCase struct {
	test     exercises.Test
	language string
	call     literal.Call
	// returns and leaves have no Kind where they are not expected.
	returns, leaves literal.Value
}

func newCallCase(language string, test exercises.Test) (c callCase, err error) {
	c = callCase{test: test, language: language}
	c.call, err = literal.ParseCall(test.Call.Expression)
	if err == nil && test.Call.Returns != "" {
		c.returns, err = literal.Parse(test.Call.Returns)
	}
	if err == nil && test.Call.Leaves != "" {
		c.leaves, err = literal.Parse(test.Call.Leaves)
	}
	return c, err
}

// CallExample returns a function test's call and what it expects, as a result shows them.
func CallExample(language string, test exercises.Test) (call, expected string) {
	c, _ := newCallCase(language, test)
	return c.call.Show(language), c.expected()
}

func (c callCase) expected() string {
	if c.test.Call.Raises != "" {
		return c.describe(c.raising(c.test.Call.Raises), c.leaves)
	}
	return c.describe(literal.Show(c.language, c.returns), c.leaves)
}

func (c callCase) raising(exception string) string {
	switch c.language {
	case python.id:
		return "raises " + exception
	case golang.id, rust.id:
		return "ends in " + exception
	}
	return "throws " + exception
}

// describe adds to a call's value what its arguments hold afterwards.
func (c callCase) describe(value string, left literal.Value) string {
	lines := []string{value}
	for i, argument := range left.Items[:min(len(left.Items), len(c.leaves.Items))] {
		lines = append(lines, fmt.Sprintf("argument %d afterwards: %s", i+1, literal.Show(c.language, argument)))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// judge returns the test's ending and, for people, what came of the call.
func (c callCase) judge(seen callRun, h harness, job Job) (e ending, returned string, err error) {
	// A report that lacks a part has it empty.
	report := append(seen.report, make([]literal.Value, 4)...)
	name := c.call.Function
	e = ending{verdict: RuntimeError}
	switch report[0].Text {
	case "returned":
		e, returned = c.judgeValue(report[1], report[2], seen.printed), c.describe(literal.Show(c.language, report[1]), report[2])
	case "raised", "unloadable":
		e, returned = c.judgeException(report, seen.limits)
	case "missing":
		e = missingFunction(name, texts(report[1]))
	case "signature":
		e.message = fmt.Sprintf("The test calls %s, and those arguments do not fit %s.", brief(c.call.Show(c.language)), cmp.Or(report[1].Text, h.declaration))
	case "unfit":
		e.message = name + " " + report[1].Text + "."
	default:
		e = cutShort(seen.outcome, "the function returned")
	}
	e.printed, e.details = seen.printed, seen.stderr+e.details
	if e.verdict != Passed || !c.test.Call.Prints {
		return e, returned, nil
	}
	rule := job.compareOf(c.test)
	matches, err := compare.Match(rule, seen.printed, c.test.ExpectedOutput)
	if !matches {
		e.verdict, e.message, e.misprinted = WrongAnswer, compare.Explain(rule, seen.printed, c.test.ExpectedOutput), true
	}
	return e, returned, err
}

func (c callCase) judgeValue(got, left literal.Value, printed string) ending {
	rule := literal.Rule{Language: c.language, Tolerance: cmp.Or(c.test.Call.Tolerance, exercises.DefaultTolerance)}
	call, shown, wanted := brief(c.call.Show(c.language)), literal.Show(c.language, got), literal.Show(c.language, c.returns)
	var message string
	switch {
	case c.test.Call.Raises != "":
		message = fmt.Sprintf("%s returned %s, but the test expects that it %s.", call, brief(shown), c.raising(c.test.Call.Raises))
	case c.returns.Kind != 0 && !rule.Equal(got, c.returns):
		message = fmt.Sprintf("%s returned %s, not %s.", call, brief(shown), brief(wanted))
		is, should := literal.Noun(c.language, got), literal.Noun(c.language, c.returns)
		isNothing := got.Kind == literal.Undefined || got.Kind == literal.Null && c.language == python.id
		switch printed = strings.TrimSpace(printed); {
		case isNothing && printed != "" && (printed == wanted || printed == c.returns.Text):
			message += " It prints the right value: return it instead."
		case isNothing:
			message += " Does every path through it end in a return?"
		case is != should && is != shown && should != wanted:
			message += fmt.Sprintf(" That is %s, and the test expects %s.", is, should)
		}
	case c.leaves.Kind != 0 && !rule.Equal(left, c.leaves):
		message = call + " does not leave its arguments as expected."
	default:
		return ending{verdict: Passed}
	}
	return ending{verdict: WrongAnswer, message: message}
}

func (c callCase) judgeException(report []literal.Value, limits vmm.Limits) (e ending, returned string) {
	types, message := texts(report[1]), report[2].Text
	exception := strings.TrimSuffix(append(types, "")[0]+": "+message, ": ")
	wantedType, wantedText, _ := strings.Cut(c.test.Call.Raises, ": ")
	isWanted := func(name string) bool { return unqualified(name) == unqualified(wantedType) }
	e = ending{verdict: RuntimeError, details: report[3].Text}
	switch {
	case report[0].Text == "unloadable":
		e.message = "The program failed before the function could be called: " + exception
		if slices.Contains(types, "EOFError") {
			e.message += `. Put what reads input under: if __name__ == "__main__":`
		}
		return e, ""
	case wantedType != "" && slices.ContainsFunc(types, isWanted) && strings.Contains(message, wantedText):
		e = ending{verdict: Passed}
	case slices.ContainsFunc(types, func(name string) bool { return slices.Contains(memoryErrors, name) }):
		e.verdict, e.message = MemoryLimit, "The program "+limitReason(vmm.MemoryLimit, limits)+"."
	case wantedType != "":
		e.verdict, e.message = WrongAnswer, fmt.Sprintf("%s %s, not %s.", brief(c.call.Show(c.language)), c.raising(brief(exception)), c.test.Call.Raises)
	default:
		e.message = brief(c.call.Show(c.language)) + " " + c.raising(exception)
	}
	return e, c.raising(exception)
}

var memoryErrors = []string{"MemoryError", "OutOfMemoryError", "std::bad_alloc"}

func unqualified(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }

func missingFunction(name string, others []string) ending {
	e := ending{verdict: RuntimeError, message: fmt.Sprintf("The program has no function named %s.", name)}
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(unqualified(s), "_", "")) }
	if i := slices.IndexFunc(others, func(other string) bool { return other != name && fold(other) == fold(name) }); i >= 0 {
		e.message += fmt.Sprintf(" It has %s, but the name must be the same in every letter.", others[i])
	}
	return e
}

func texts(list literal.Value) []string {
	var all []string
	for _, item := range list.Items {
		all = append(all, item.Text)
	}
	return all
}

// brief shortens a value for a sentence. The result has it in full.
func brief(text string) string {
	const longest = 80
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
