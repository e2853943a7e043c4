// Package classroom holds what its features share: errors that can be shown to
// people, and the clock. Each feature is a sub-package with its own queries and
// its own rules of who may see what. None of them knows of HTTP or HTML.
package classroom

import (
	"errors"
	"fmt"
	"time"
)

// Code is the kind of an Error. Programs may rely on its text.
type Code string

// The kinds of error.
const (
	Invalid         Code = "invalid"
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	// NotFound also answers for a row that the caller may not see.
	NotFound    Code = "not_found"
	Conflict    Code = "conflict"
	TooLarge    Code = "too_large"
	Throttled   Code = "throttled"
	Unavailable Code = "unavailable"
	// InExam refuses what is closed to a student in mid-exam, or to a computer that is not in their sitting.
	InExam Code = "in_exam"
	// ExamOver refuses edits to the draft of a sitting that has ended.
	ExamOver Code = "exam_over"
	// Internal is the code of every error that is not an Error.
	Internal Code = "internal"
)

// Error is a refusal whose message is safe to show to whoever asked.
type Error struct {
	Code    Code
	Message string
	// RetryAfter is how long to wait before asking again, where that is known.
	RetryAfter time.Duration
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Errorf returns an Error with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of err: empty for nil, and Internal unless it wraps an Error.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}
