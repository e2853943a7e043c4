package judge0

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/web/door"
)

const (
	maxBody    = 32 * vmm.MB
	maxBatch   = 20
	maxOptions = 512
	maxAddress = 2048
)

// limit is a number that a submission may set. Seconds may have fractions, and sizes are in KB.
type limit struct {
	name                  string
	standard, least, most float64
	seconds               bool
}

var limits = []limit{
	{"cpu_time_limit", 5, 0, 15, true},
	{"cpu_extra_time", 1, 0, 5, true},
	{"wall_time_limit", 10, 1, 20, true},
	{"memory_limit", 128000, 2048, 512000, false},
	{"stack_limit", 64000, 0, 128000, false},
	{"max_processes_and_or_threads", 60, 0, 120, false},
	{"max_file_size", 1024, 0, 4096, false},
	{"number_of_runs", 1, 1, 20, false},
}

const mergeStreams, withNetwork = "redirect_stderr_to_stdout", "enable_network"

var switches = []string{mergeStreams, withNetwork, "enable_per_process_and_thread_time_limit", "enable_per_process_and_thread_memory_limit"}

// request is a submission as it was asked for, once checked. It does not change.
type request struct {
	languageID int
	language   language
	// source, stdin, expected and zip are nil where none was sent.
	source, stdin, expected, zip []byte
	options, arguments, callback string
	limits                       map[string]float64
	switches                     map[string]bool
}

func (r *request) size() int {
	const rest = 8 << 10
	return len(r.source) + len(r.stdin) + len(r.expected) + len(r.zip) + rest
}

func (r *request) seconds(name string) time.Duration {
	return time.Duration(r.limits[name] * float64(time.Second))
}

// faults are a 422's body: what is wrong with each field.
type faults map[string][]string

// readFields reads an object from JSON or from a form, as Rails does.
func readFields(c echo.Context) (fields map[string]any, err error) {
	body, err := door.ReadBody(c)
	if err != nil {
		return nil, err
	}
	r := c.Request()
	if !strings.HasPrefix(r.Header.Get(echo.HeaderContentType), echo.MIMEApplicationForm) || bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		r.Body = io.NopCloser(bytes.NewReader(body))
		return fields, door.ReadJSON(c, &fields)
	}
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, classroom.Errorf(classroom.Invalid, "Malformed form: %.200v.", err)
	}
	fields = map[string]any{}
	for name := range form {
		fields[name] = form.Get(name)
	}
	return fields, nil
}

// reader takes each field as loosely as Judge0 does, whose own examples put numbers in quotes.
type reader struct {
	fields map[string]any
	faults faults
}

func (r reader) refuse(name, format string, args ...any) {
	r.faults[name] = append(r.faults[name], fmt.Sprintf(format, args...))
}

func (r reader) text(name string, most int) (text string) {
	switch value := r.fields[name].(type) {
	case nil:
	case string:
		text = value
	case float64:
		text = strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		text = strconv.FormatBool(value)
	default:
		r.refuse(name, "must be a string")
	}
	if len(text) > most {
		r.refuse(name, "is too long (maximum is %d characters)", most)
		return ""
	}
	return text
}

func (r reader) bytes(name string, encoded bool, most int) []byte {
	if r.fields[name] == nil {
		return nil
	}
	data := []byte(r.text(name, maxBody))
	if encoded {
		var err error
		if data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(string(data), "=\r\n ")); err != nil {
			r.refuse(name, "is not base64")
		}
	}
	if len(data) > most {
		r.refuse(name, "is too large (maximum is %d KB)", most>>10)
	}
	return data
}

func (r reader) number(l limit) float64 {
	text := strings.TrimSpace(r.text(l.name, maxOptions))
	if text == "" {
		return l.standard
	}
	switch n, err := strconv.ParseFloat(text, 64); {
	case err != nil || math.IsNaN(n):
		r.refuse(l.name, "is not a number")
	case n < l.least:
		r.refuse(l.name, "must be greater than or equal to %g", l.least)
	case n > l.most:
		r.refuse(l.name, "must be less than or equal to %g", l.most)
	case l.seconds:
		return n
	default:
		return math.Trunc(n)
	}
	return l.standard
}

func (r reader) words(name string) string {
	text := r.text(name, maxOptions)
	if _, err := splitWords(text); err != nil {
		r.refuse(name, "%v", err)
	}
	return text
}

// parse returns a request, or else its faults.
func parse(fields map[string]any, encoded bool, installed map[int]language) (*request, faults) {
	r := reader{fields, faults{}}
	q := &request{
		source: r.bytes("source_code", encoded, maxUnpacked), zip: r.bytes("additional_files", true, maxUnpacked),
		stdin: r.bytes("stdin", encoded, grader.MaxStdin), expected: r.bytes("expected_output", encoded, grader.MaxStdin),
		options: r.words("compiler_options"), arguments: r.words("command_line_arguments"), callback: r.text("callback_url", maxAddress),
		limits: map[string]float64{}, switches: map[string]bool{},
	}
	for _, l := range limits {
		q.limits[l.name] = r.number(l)
	}
	for _, name := range switches {
		var err error
		if text := r.text(name, maxOptions); text != "" {
			if q.switches[name], err = strconv.ParseBool(text); err != nil {
				r.refuse(name, "must be true or false")
			}
		}
	}
	if q.switches[withNetwork] {
		r.refuse(withNetwork, "enabling network is not allowed")
	}
	if to, err := url.Parse(q.callback); q.callback != "" && (err != nil || to.Host == "" || to.Scheme != "http" && to.Scheme != "https") {
		r.refuse("callback_url", "must be an http or https address")
	}

	id := r.text("language_id", maxOptions)
	q.languageID, _ = strconv.Atoi(strings.TrimSpace(id))
	var known bool
	if q.language, known = installed[q.languageID]; id == "" {
		r.refuse("language_id", "can't be blank")
	} else if !known {
		r.refuse("language_id", "language with id %s doesn't exist", id)
	}
	switch {
	case q.languageID == project && len(q.source) > 0:
		r.refuse("source_code", "must be blank")
	case q.languageID == project && len(q.zip) == 0:
		r.refuse("additional_files", "can't be blank")
	case q.languageID != project && len(bytes.TrimSpace(q.source)) == 0:
		r.refuse("source_code", "can't be blank")
	case q.language.own != "" && len(q.source) > exercises.MaxFileBytes:
		r.refuse("source_code", "is too large (maximum is %d KB)", exercises.MaxFileBytes>>10)
	}
	if known && strings.TrimSpace(q.options) != "" && !q.language.takesOptions() {
		r.refuse("compiler_options", "setting compiler options is only allowed for %s", strings.Join(takeOptions, ", "))
	}
	if len(q.zip) > 0 && r.faults["additional_files"] == nil {
		if _, err := q.openZip(); err != nil {
			r.refuse("additional_files", "%v", err)
		}
	}
	if len(r.faults) > 0 {
		return nil, r.faults
	}
	return q, nil
}
