package judge0

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
)

var defaultFields = []string{"token", "time", "memory", "stdout", "stderr", "compile_output", "message", "status"}

var errNotText = classroom.Errorf(classroom.Invalid, "some attributes for this submission cannot be converted to UTF-8, use base64_encoded=true query parameter")

// view says how a caller wants submissions shown.
type view struct {
	// fields is nil for all.
	fields  []string
	encoded bool
}

func isEncoded(c echo.Context) bool { return c.QueryParam("base64_encoded") == "true" }

func readView(c echo.Context) (view, error) {
	v, known := view{encoded: isEncoded(c)}, submission{request: &request{}, result: result{status: inQueue}}.values()
	var unknown []string
	all := false
	for name := range strings.SplitSeq(c.QueryParam("fields"), ",") {
		name = strings.TrimSpace(name)
		if _, ok := known[name]; ok {
			v.fields = append(v.fields, name)
		} else if all = all || name == "*"; name != "*" && name != "" {
			unknown = append(unknown, name)
		}
	}
	switch {
	case unknown != nil:
		return v, classroom.Errorf(classroom.Invalid, "invalid fields: [%.500s]", strings.Join(unknown, ", "))
	case all:
		v.fields = nil
	case v.fields == nil:
		v.fields = defaultFields
	}
	return v, nil
}

func (v view) of(s submission) (map[string]any, error) {
	shown := s.values()
	if all := shown; v.fields != nil {
		shown = map[string]any{}
		for _, name := range v.fields {
			shown[name] = all[name]
		}
	}
	for name, value := range shown {
		switch data, isData := value.([]byte); {
		case !isData:
		case len(data) == 0:
			shown[name] = nil
		case v.encoded || name == "additional_files":
			shown[name] = base64.StdEncoding.EncodeToString(data)
		case utf8.Valid(data):
			shown[name] = string(data)
		default:
			return nil, errNotText
		}
	}
	return shown, nil
}

// values has every field. Those that can be asked for in base64 are bytes.
func (s submission) values() map[string]any {
	r := s.result
	all := map[string]any{
		"token": s.token, "status": r.status.described(), "status_id": int(r.status),
		"language_id": s.languageID, "language": listedLanguage{ID: s.languageID, Name: s.language.name},
		"source_code": s.source, "stdin": s.stdin, "expected_output": s.expected, "additional_files": s.zip,
		"compiler_options": orNull(s.options), "command_line_arguments": orNull(s.arguments), "callback_url": orNull(s.callback),
		"stdout": r.stdout, "stderr": r.stderr, "compile_output": r.compiler, "message": []byte(r.message),
		"created_at": timestamp(s.created), "finished_at": timestamp(s.finished),
		"time": nil, "wall_time": nil, "memory": nil, "exit_code": nil, "exit_signal": nil,
	}
	if exit := r.exit; exit != nil {
		all["time"], all["wall_time"] = fmt.Sprintf("%.3f", exit.CPU.Seconds()), fmt.Sprintf("%.3f", exit.Wall.Seconds())
		all["memory"], all["exit_code"] = exit.Memory>>10, exit.Code
		if exit.Signal != 0 {
			all["exit_signal"] = exit.Signal
		}
	}
	for _, l := range limits {
		if all[l.name] = s.limits[l.name]; l.seconds {
			all[l.name] = decimal(s.limits[l.name])
		}
	}
	for _, name := range switches {
		all[name] = s.switches[name]
	}
	return all
}

// decimal writes a number as Rails writes a decimal column.
func decimal(n float64) string {
	text := strconv.FormatFloat(n, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func timestamp(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}
