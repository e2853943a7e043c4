package assistant

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

// busyModel refuses each call in memory, and notes when it came.
type busyModel struct {
	retryAfter string
	began      time.Time
	calls      []time.Duration
}

func (m *busyModel) RoundTrip(*http.Request) (*http.Response, error) {
	m.calls = append(m.calls, time.Since(m.began))
	w := httptest.NewRecorder()
	w.Header().Set("Retry-After", m.retryAfter)
	w.WriteHeader(http.StatusTooManyRequests)
	return w.Result(), nil
}

func TestTriesWaitAsStatedOrAsAsked(t *testing.T) {
	usual := http.DefaultTransport
	defer func() { http.DefaultTransport = usual }()
	for retryAfter, want := range map[string]string{"": "[0s 1s 3s]", "20": "[0s 20s 40s]", "21": "[0s]"} {
		synctest.Test(t, func(t *testing.T) {
			model := &busyModel{retryAfter: retryAfter, began: time.Now()}
			http.DefaultTransport = model
			a, err := New(Config{Model: Model{URL: "https://model.test/v1", Name: "busy"}})
			if err != nil {
				t.Fatal(err)
			}
			_, err = a.Begin(About{}).Complete(t.Context(), Prompt{Messages: []Message{{Role: FromUser, Text: "?"}}})
			if got := fmt.Sprint(model.calls); err == nil || got != want {
				t.Errorf("Retry-After %q: got calls at %s and %v, want %s and a failure", retryAfter, got, err, want)
			}
		})
	}
}
