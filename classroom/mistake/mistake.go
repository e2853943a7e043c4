// Package mistake names what went wrong in a run or a graded program, so that
// the same mistake gets the same key whoever makes it. Package explain finds the
// error in what was printed. Nothing is stored.
package mistake

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/explain"
)

// maxText is the most characters in a mistake's wording.
const maxText = 200

// Mistake is one thing that is wrong with a program. The zero value is none.
type Mistake struct {
	// Key is the same for the same mistake in one exercise.
	Key string `json:"key"`
	// Text is the mistake as this program made it, and General as it reads for
	// all with that Key: without names and numbers.
	Text    string `json:"text"`
	General string `json:"general"`
	// Test names the test on which it showed, if it took one.
	Test string `json:"test,omitempty"`
	// Hidden says that the test is hidden, so that Text and General are for staff alone.
	Hidden bool `json:"hidden,omitempty"`
	// Compile says that the program did not start.
	Compile bool `json:"compile,omitempty"`
}

// ForStudent words the mistake for whoever made it. hiddenShown says whether
// they may know the verdicts of hidden tests; if not, it may return nothing.
func (m Mistake) ForStudent(hiddenShown bool) string {
	switch {
	case !m.Hidden:
		// Students know tests by name, and a number would count the hidden ones.
		return testNumber.ReplaceAllLiteralString(m.Text, "The test “"+m.Test+"” ")
	case hiddenShown:
		return "The hidden test “" + m.Test + "” does not pass."
	}
	return ""
}

var testNumber = regexp.MustCompile(`^Test \d+ `)

// OfRun returns the mistake of a run that printed output, compiler and errors included.
func OfRun(language string, outcome grader.Outcome, output string) Mistake {
	if outcome.Success {
		return Mistake{}
	}
	return failure(language, outcome.Verdict, outcome.Message, outcome.ExitCode, output)
}

// OfResult returns the mistake on the first visible test that failed, or else a broken
// house rule, or else the mistake on the first hidden test. all are the exercise's tests, which give it its number.
func OfResult(language string, result grader.Result, all []exercises.Test) Mistake {
	for _, hidden := range []bool{false, true} {
		for i, t := range result.Tests {
			if !t.Failed() || t.Hidden != hidden {
				continue
			}
			if t.Verdict == grader.CompileError && t.Stderr == "" {
				return failure(language, t.Verdict, "", 0, result.CompileOutput)
			}
			number := 1 + slices.IndexFunc(all, func(known exercises.Test) bool { return known.Name == t.Name })
			return onTest(language, t, cmp.Or(number, i+1))
		}
		if len(result.BrokenRules) > 0 {
			text := "Breaks a house rule: " + strings.ReplaceAll(result.BrokenRules[0].Rule, "`", "")
			return named(text, text, false)
		}
	}
	return Mistake{}
}

func onTest(language string, t grader.TestResult, number int) Mistake {
	var m Mistake
	if t.Verdict == grader.WrongAnswer {
		says, identity := difference(printed(t), t.ExpectedOutput)
		if t.Comparison != "" || slices.ContainsFunc(t.Files, func(f grader.FileResult) bool { return f.Wrong }) {
			// Under such a rule, the first line that differs need not be a wrong one.
			says, identity = "gets a wrong answer", ""
		}
		if t.Returned != "" && t.Rule == "" {
			value := []rune(strings.ReplaceAll(t.Returned, "\n", "; "))
			says, identity = "gets "+string(value[:min(len(value), 40)]), t.Returned
		} else if t.Case != "" {
			says, identity = "fails an assertion", ""
		}
		text := fmt.Sprintf("Test %d %s.", number, says)
		m = Mistake{Key: key("output", t.Name, identity), Text: text, General: text}
	} else if m = failure(language, t.Verdict, t.Message, t.ExitCode, t.Stderr); m.Key == "" {
		return m
	}
	if m.Test, m.Hidden = t.Name, t.Hidden; m.Hidden {
		// A group is told one thing, so it must not mix those who may know with those who may not.
		m.Key = key("hidden", m.Key)
	}
	return m
}

var limits = map[grader.Verdict]string{
	grader.TimeLimit:   "Runs out of time.",
	grader.MemoryLimit: "Runs out of memory.",
	grader.OutputLimit: "Prints far too much.",
}

// Exit codes are as a shell reports them.
const interrupted = 130

var signals = map[int]string{
	134: "Aborts.",
	136: "Arithmetic error, such as dividing by zero.",
	139: "Segmentation fault.",
}

func failure(language string, verdict grader.Verdict, message string, exitCode int, output string) Mistake {
	if text, isLimit := limits[verdict]; isLimit {
		return named(text, text, false)
	}
	if exitCode == interrupted {
		return Mistake{}
	}
	compiling := verdict == grader.CompileError
	if found := explain.Error(language, output, compiling); found != "" {
		word, known := wordings[language]
		if !known {
			word = anyLanguage
		}
		text, general := word(found, compiling)
		return named(text, general, compiling || syntaxError.MatchString(text))
	}
	switch {
	case compiling:
		return named("Does not compile.", "Does not compile.", true)
	case signals[exitCode] != "":
		return named(signals[exitCode], signals[exitCode], false)
	case exitCode > 128 && strings.Contains(message, "signal"):
		return named(message, message, false)
	}
	return named(fmt.Sprintf("Ends with exit code %d.", exitCode), "Ends with an exit code that is not 0.", false)
}

// A wording returns an error that package explain found, as it is and in general.
type wording func(found string, compiling bool) (text, general string)

var wordings = map[string]wording{"python": python, "javascript": javascript, "java": java, "c": native, "cpp": native}

func anyLanguage(found string, compiling bool) (text, general string) {
	if compiling {
		found = compilerSays + found
	}
	return found, blank(found, punctuation)
}

var syntaxError = regexp.MustCompile(`^(Syntax|Indentation|Tab)Error\b`)

func named(text, general string, compile bool) Mistake {
	general = clip(general, maxText)
	return Mistake{Key: key("error", general), Text: clip(text, maxText), General: general, Compile: compile}
}

func key(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
