package hopx

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/web/door"
)

const noDesktop classroom.Code = "no_desktop"

// wording is how HopX names an error. A status of 0 is the door's.
type wording struct {
	status int
	code   string
}

// The SDKs repeat a request after a 429 or a 5xx, so neither answers for what will not pass by itself.
var wordings = map[classroom.Code]wording{
	classroom.Invalid:         {0, "INVALID_REQUEST"},
	classroom.TooLarge:        {0, "INVALID_REQUEST"},
	classroom.Unauthenticated: {0, "TOKEN_INVALID"},
	classroom.Forbidden:       {0, "PERMISSION_DENIED"},
	classroom.InExam:          {0, "PERMISSION_DENIED"},
	classroom.Throttled:       {0, "RATE_LIMITED"},
	classroom.Internal:        {0, "INTERNAL_ERROR"},
	sandbox.Ended:             {http.StatusGone, "SANDBOX_EXPIRED"},
	sandbox.Unknown:           {http.StatusNotFound, "SANDBOX_NOT_FOUND"},
	sandbox.IsPaused:          {http.StatusConflict, "SANDBOX_PAUSED"},
	sandbox.OverQuota:         {http.StatusForbidden, "RESOURCE_LIMIT_EXCEEDED"},
	sandbox.TokenExpired:      {http.StatusUnauthorized, "TOKEN_EXPIRED"},
	sandbox.UnknownExecution:  {http.StatusNotFound, "PROCESS_NOT_FOUND"},
	sandbox.PathNotAllowed:    {http.StatusForbidden, "PATH_NOT_ALLOWED"},
	sandbox.InvalidPath:       {http.StatusBadRequest, "INVALID_PATH"},
	sandbox.FileNotFound:      {http.StatusNotFound, "FILE_NOT_FOUND"},
	sandbox.FileExists:        {http.StatusConflict, "FILE_ALREADY_EXISTS"},
	sandbox.DiskFull:          {http.StatusRequestEntityTooLarge, "FILE_OPERATION_FAILED"},
	noDirectory:               {http.StatusNotFound, "DIRECTORY_NOT_FOUND"},
	noDesktop:                 {http.StatusBadRequest, "DESKTOP_NOT_AVAILABLE"},
	missingParameter:          {http.StatusBadRequest, "MISSING_PARAMETER"},
	invalidJSON:               {http.StatusBadRequest, "INVALID_JSON"},
}

const (
	noDirectory      classroom.Code = "directory_not_found"
	missingParameter classroom.Code = "missing_parameter"
	invalidJSON      classroom.Code = "invalid_json"
)

func word(status int, shown *classroom.Error) wording {
	w := wordings[shown.Code]
	return wording{cmp.Or(w.status, status), cmp.Or(w.code, strings.ToUpper(string(shown.Code)))}
}

// refuseControl gives the code and the message twice, since each SDK looks in another place.
func refuseControl(c echo.Context, status int, shown *classroom.Error) error {
	w := word(status, shown)
	if w.status == http.StatusGone {
		w.status = http.StatusNotFound // which the Python SDK has a class for
	}
	inner := object{"message": shown.Message, "code": w.code, "request_id": door.RequestID(c), "details": object{}}
	return c.JSON(w.status, object{"error": inner, "code": w.code, "message": shown.Message})
}

func refuseAgent(c echo.Context, status int, shown *classroom.Error) error {
	w := word(status, shown)
	return c.JSON(w.status, object{
		"error": shown.Message, "message": shown.Message, "code": w.code, "request_id": door.RequestID(c),
		"timestamp": timestamp(time.Now()), "path": c.QueryParam("path"), "details": object{},
	})
}

// errorMessage is an error in a stream.
func errorMessage(err error) object {
	status, shown := door.Explain(err)
	return object{"type": "error", "error": shown.Message, "message": shown.Message, "code": word(status, shown).code}
}

// recode gives an error of one kind another.
func recode(err error, from, to classroom.Code) error {
	if known, ok := errors.AsType[*classroom.Error](err); ok && known.Code == from {
		return classroom.Errorf(to, "%s", known.Message)
	}
	return err
}

func readJSON(c echo.Context, v any) error {
	return recode(door.ReadJSON(c, v), classroom.Invalid, invalidJSON)
}

func missing(name string) error {
	return classroom.Errorf(missingParameter, "The request needs %q.", name)
}
