package hopx

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/net/http/httpguts"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm/network"
)

const (
	maxCallbackTime    = 15 * time.Second
	maxCallbackURL     = 2000
	maxCallbackHeaders = 8 << 10
)

// retryAfter lists the waits between the tries of a callback.
var retryAfter = []time.Duration{time.Second, 10 * time.Second, time.Minute}

type callback struct {
	URL     string            `json:"callback_url"`
	Headers map[string]string `json:"callback_headers"`
	Secret  string            `json:"callback_signature_secret"`
}

func (s server) withWebhook(c echo.Context, box *sandbox.Sandbox) error {
	var r struct {
		jobRequest
		callback
	}
	if err := readJSON(c, &r); err != nil {
		return err
	}
	job, err := r.job(false, webhookTimeout)
	if err == nil {
		err = s.checkCallback(r.callback)
	}
	if err != nil {
		return err
	}
	hook := r.callback
	job.Then = func(ctx context.Context, e *sandbox.Execution) string { return s.deliver(ctx, hook, e) }
	e, err := box.Start(job)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, object{"execution_id": e.ID, "process_id": e.ID, "status": "queued", "callback_url": r.URL})
}

func (s server) checkCallback(hook callback) error {
	if hook.URL == "" {
		return missing("callback_url")
	}
	address, err := url.Parse(hook.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || len(hook.URL) > maxCallbackURL {
		return classroom.Errorf(classroom.Invalid, "\"callback_url\" must be an http or https address of at most %d bytes.", maxCallbackURL)
	}
	size := 0
	for name, value := range hook.Headers {
		if size += len(name) + len(value); size > maxCallbackHeaders || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return classroom.Errorf(classroom.Invalid, "The callback's header %.60q is not valid in HTTP, or takes the headers past %d KB.", name, maxCallbackHeaders>>10)
		}
	}
	// A name is judged as it is dialled, since it could lead elsewhere by then.
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	if number, err := netip.ParseAddrPort(net.JoinHostPort(address.Hostname(), port)); err == nil && s.Guard.Check(number) != nil {
		return classroom.Errorf(classroom.Forbidden, "A callback cannot go to a private address, unless the operator names it in --trust-address.")
	}
	return nil
}

// deliver says what became of the callback.
func (s server) deliver(ctx context.Context, hook callback, e *sandbox.Execution) string {
	result := e.Result()
	report := withOutput(describeExecution(e, result), result)
	if result.Status == sandbox.Killed {
		report["status"] = sandbox.Failed // HopX has no such word here
	}
	body, err := json.Marshal(report)
	for try, again := 0, err == nil; again; try++ {
		if again, err = s.post(ctx, hook, body); !again || try == len(retryAfter) {
			break
		}
		select {
		case <-time.After(retryAfter[try]):
		case <-ctx.Done():
			again = false
		}
	}
	if err != nil {
		return fmt.Sprintf("failed: %.300v", err)
	}
	return "delivered"
}

// post reports whether another try could go better.
func (s server) post(ctx context.Context, hook callback, body []byte) (again bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	for name, value := range hook.Headers {
		request.Header.Set(name, value)
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header.Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	request.Header.Set("X-HOPX-Timestamp", now)
	if hook.Secret != "" {
		signature := hmac.New(sha256.New, []byte(hook.Secret))
		signature.Write([]byte(now + "."))
		signature.Write(body)
		request.Header.Set("X-HOPX-Signature", "sha256="+hex.EncodeToString(signature.Sum(nil)))
	}
	response, err := s.Guard.Client(maxCallbackTime).Do(request)
	if err != nil {
		// The outer error repeats the address, which may hold a secret.
		return !errors.Is(err, network.ErrRefused), errors.Unwrap(err)
	}
	_ = response.Body.Close()
	if response.StatusCode/100 == 2 {
		return false, nil
	}
	return response.StatusCode >= 500 || response.StatusCode == http.StatusTooManyRequests, fmt.Errorf("the receiver answered %d", response.StatusCode)
}
