// Package explain reads what compilers and crashed programs print: which error
// it is, where it lies in the author's files, and what probably caused it. It
// also names near misses in output. It runs nothing, and trusts no text.
package explain

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxDiagnostics = 20
	// maxMessage is the most characters in a diagnostic's message.
	maxMessage = 300
	// maxText is how many bytes are read from each end of a text.
	maxText = 32 << 10
)

// The severities of a Diagnostic.
const (
	SeverityError   = "error"
	SeverityWarning = "warning"
)

// Diagnostic is a message about a place in one of the author's files.
type Diagnostic struct {
	File string `json:"file"`
	// Line and Column count from 1. Column is 0 where it is not known.
	Line     int    `json:"line"`
	Column   int    `json:"column,omitempty"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

// Explanation is what can be told from an error's text.
type Explanation struct {
	// Diagnostics are a compiler's messages in order, or the place of a crash.
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
	// Cause is one sentence on the likely cause, with code between backticks.
	// It is empty unless the error is a well-known one.
	Cause string `json:"cause,omitempty"`
}

// failure is the error that stopped a compiler or a program.
type failure struct {
	// message is the error in one line, and context the text that belongs to it.
	message, context string
	places           []Diagnostic
}

// reader knows the messages of one language.
type reader struct {
	// compiled and crashed return the zero failure for a text that is not theirs. Either may be nil.
	compiled, crashed func(text string, files []string) failure
	// foreign matches the frames that are not the author's.
	foreign *regexp.Regexp
	causes  []cause
}

var readers = map[string]reader{"python": python, "javascript": javascript, "java": java, "c": native, "cpp": native, "go": golang, "rust": rust}

// Read explains what a compiler or a program printed, colours and all. Add the
// sentence on how the run ended, if there is one: a crash or a limit prints
// nothing else. Only places in the named files are reported.
func Read(language, text string, files []string) Explanation {
	r, text := readerOf(language), bounded(text)
	built, ran := read(r.compiled, text, files), read(r.crashed, text, files)
	e := Explanation{Diagnostics: slices.Concat(ran.places, built.places)}
	e.Diagnostics = e.Diagnostics[:min(len(e.Diagnostics), maxDiagnostics)]
	switch {
	case built.message != "":
		e.Cause = likely(r.causes, built.context)
	case ran.message != "":
		e.Cause = likely(r.causes, ran.context)
	default:
		e.Cause = likely(endings, text)
	}
	e.Cause = cmp.Or(likely(lacks[language], text), e.Cause)
	return e
}

// Error returns in one line the first error of a compiler, or else the one that
// ended a program. It returns "" if the text holds none.
func Error(language, text string, compiling bool) string {
	if compiling && readers[language].compiled != nil {
		return read(readers[language].compiled, bounded(text), nil).message
	}
	return read(readers[language].crashed, bounded(text), nil).message
}

func read(with func(string, []string) failure, text string, files []string) failure {
	if with == nil {
		return failure{}
	}
	return with(text, files)
}

// bounded returns both ends of a text, plain and with one kind of quotation mark.
func bounded(text string) string {
	if len(text) > 2*maxText {
		text = text[:maxText] + "\n" + text[len(text)-maxText:]
	}
	return curlyQuotes.Replace(Plain(text))
}

var (
	curlyQuotes = strings.NewReplacer("‘", "'", "’", "'")
	controls    = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(\a|\x1b\\)|[\x00-\x08\x0b-\x1f\x7f]`)
	// A path in the working folder counts only where it names a place in a file.
	workPath = regexp.MustCompile(`(?m)(File ")/work/(?:\./)?|(^|[ \t(])(?:file://)?/work/(?:\./)?([^\n:]+:\d+)`)
)

// Plain returns a terminal's output as text: without colours and control
// characters, and in valid UTF-8.
func Plain(output string) string {
	return controls.ReplaceAllString(strings.ToValidUTF8(output, "\uFFFD"), "")
}

// Clean removes from error output the frames and folders that are Sparkler's or
// the runtime's own.
func Clean(language, text string) string {
	if foreign := readers[language].foreign; foreign != nil {
		text = foreign.ReplaceAllString(text, "")
	}
	return workPath.ReplaceAllString(text, "$1$2$3")
}

// place returns the diagnostic for a place as a tool printed it, if that is in one of files.
func place(files []string, file, line, column, severity, message string) []Diagnostic {
	file = path.Clean(strings.TrimPrefix(strings.TrimPrefix(file, "file://"), "/work/"))
	number, err := strconv.ParseInt(line, 10, 32)
	if err != nil || number < 1 || !slices.Contains(files, file) {
		return nil
	}
	d := Diagnostic{File: file, Line: int(number), Severity: severity, Message: clip(strings.TrimSpace(message), maxMessage)}
	if number, err = strconv.ParseInt(column, 10, 32); err == nil {
		d.Column = int(number)
	}
	return []Diagnostic{d}
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// last returns the groups of pattern's last match, or nil.
func last(pattern *regexp.Regexp, text string) []string {
	all := pattern.FindAllStringSubmatch(text, -1)
	if len(all) == 0 {
		return nil
	}
	return all[len(all)-1]
}
