package door

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
)

// ReadJSON decodes the request's body into v, whatever its Content-Type says.
// Unknown fields are ignored.
func ReadJSON(c echo.Context, v any) error {
	body, err := ReadBody(c)
	if err != nil {
		return err
	}
	return decode(body, v)
}

// ReadBody returns the bytes of the request's body.
func ReadBody(c echo.Context) ([]byte, error) {
	body, err := io.ReadAll(c.Request().Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge {
		return nil, classroom.Errorf(classroom.Invalid, "The request's body did not arrive whole.")
	}
	return body, err
}

func decode(text []byte, v any) error {
	// Programs on Windows often begin UTF-8 with a byte-order mark.
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if len(bytes.TrimSpace(text)) == 0 {
		return classroom.Errorf(classroom.Invalid, "Malformed JSON: the text is empty, and an object was expected.")
	}
	// The decoder would silently replace such bytes, and so change a program.
	if !utf8.Valid(text) {
		return classroom.Errorf(classroom.Invalid, "Malformed JSON: the text is not UTF-8.")
	}
	err := json.Unmarshal(text, v)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := "the whole"
		// The path to the field has the names of embedded Go types in it.
		if field := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]; field != "" {
			place = strconv.Quote(field)
		}
		return classroom.Errorf(classroom.Invalid, "Malformed JSON: %s must be %s, not %.40s.", place, jsonKind(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return classroom.Errorf(classroom.Invalid, "Malformed JSON: %.200v.", err)
	}
	return nil
}

func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice, reflect.Array:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a number in range"
	}
}

// CourseID returns the course that the query's "course" names, or 0 for the caller's first.
func CourseID(c echo.Context) (int64, error) {
	text := c.QueryParam("course")
	if text == "" {
		return 0, nil
	}
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id <= 0 {
		return 0, classroom.Errorf(classroom.Invalid, "\"course\" must be a course's number.")
	}
	return id, nil
}

// PathID returns a numeric parameter of the path. Anything else there is not found.
func PathID(c echo.Context, name string) (int64, error) {
	id, err := strconv.ParseInt(c.Param(name), 10, 64)
	if err != nil || id <= 0 {
		return 0, echo.ErrNotFound
	}
	return id, nil
}
