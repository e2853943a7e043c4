package judge0

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/vmm/network"
)

const (
	callbackTries = 3
	callbackTime  = 5 * time.Second
)

func (s server) callBack(ctx context.Context, finished *submission) {
	shown, _ := view{fields: defaultFields, encoded: true}.of(*finished) // Anything can be shown in base64.
	body, _ := json.Marshal(shown)
	for try := 1; ; try++ {
		err := s.put(ctx, finished.callback, body)
		if err == nil {
			return
		}
		if try == callbackTries || errors.Is(err, network.ErrRefused) || !pause(ctx, time.Second) {
			s.Log.Warn("a Judge0 callback was not delivered", "owner", finished.owner, "error", err)
			return
		}
	}
}

func (s server) put(ctx context.Context, address string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	response, err := s.Guard.Client(callbackTime).Do(request)
	// The address may hold a secret, and stays out of the log.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return fmt.Errorf("the answer was %d", response.StatusCode)
	}
	return nil
}
