package assistant

import (
	"context"
	"errors"

	"sparkler/classroom"
)

// Shown returns what anybody may be told of an error.
func Shown(err error) string {
	if known, ok := errors.AsType[*classroom.Error](err); ok {
		return known.Message
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return "It was stopped before it had finished."
	}
	return "Sparkler failed. Its log says why."
}

func invalidf(format string, args ...any) error {
	return classroom.Errorf(classroom.Invalid, format, args...)
}

func tooLargef(format string, args ...any) error {
	return classroom.Errorf(classroom.TooLarge, format, args...)
}

func unavailablef(format string, args ...any) error {
	return classroom.Errorf(classroom.Unavailable, format, args...)
}
