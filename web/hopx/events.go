package hopx

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/web/door"
)

// maxEventTime is how long a client may take to accept one event.
const maxEventTime = time.Minute

func (s server) startEvents(c echo.Context, box *sandbox.Sandbox) error {
	var r jobRequest
	if err := readJSON(c, &r); err != nil {
		return err
	}
	from, err := startStream(box, r)
	if err != nil {
		return err
	}
	return s.sendEvents(c, from)
}

func (s server) followEvents(c echo.Context, box *sandbox.Sandbox) error {
	position, err := strconv.ParseInt(cmp.Or(c.Request().Header.Get("Last-Event-ID"), c.QueryParam("position"), "0"), 10, 64)
	if err != nil {
		return classroom.Errorf(classroom.Invalid, "The position must be the id of an event, which is a whole number.")
	}
	from, err := resumeStream(box, c.Param("id"), position)
	if err != nil {
		return err
	}
	return s.sendEvents(c, from)
}

// sendEvents sends a stream as server-sent events. If that fails, nobody is left to tell.
func (s server) sendEvents(c echo.Context, from stream) error {
	ctx, cancel := door.UntilStop(c)
	defer cancel()
	w := c.Response()
	w.Header().Set(echo.HeaderContentType, "text/event-stream")
	w.Header().Set(gzhttp.HeaderNoCompression, "1")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	w.WriteHeader(http.StatusOK)
	write := func(message object) error {
		text, err := json.Marshal(message)
		if err != nil {
			return err
		}
		takeTime(c, maxEventTime)
		if position, ok := message["position"]; ok {
			text = fmt.Append(text, "\nid: ", position)
		}
		if _, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", message["type"], text); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	}
	checked := time.Now()
	complete, err := s.relay(ctx, from, func(message object) error {
		if time.Since(checked) >= s.Heartbeat {
			checked = time.Now()
			if err := door.CheckAgain(c); err != nil {
				_ = write(errorMessage(err))
				return err
			}
		}
		return write(message)
	})
	if err == nil {
		_ = write(complete)
	}
	return nil
}
