// Package metrics serves the server's figures to Prometheus. Every label comes
// from a fixed list, such as the route table, and never from a request.
// docs/operations.md lists the metrics.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"sparkler/classroom/status"
	"sparkler/classroom/submission"
	"sparkler/web/door"
)

// Meter counts what happens in one server.
type Meter struct {
	registry    *prometheus.Registry
	requests    *prometheus.CounterVec
	answerTimes *prometheus.HistogramVec
	gradings    *prometheus.CounterVec
	gradeTimes  *prometheus.HistogramVec
	waits       prometheus.Histogram
}

// New returns a Meter that also reads source whenever it is asked.
func New(source status.Source) *Meter {
	m := &Meter{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "sparkler_http_requests_total", Help: "Requests answered. A WebSocket counts when it closes, with the status 101.",
		}, []string{"route", "status"}),
		answerTimes: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "sparkler_http_request_duration_seconds", Help: "Time to answer a request, WebSockets aside.",
			Buckets: []float64{.005, .025, .1, .25, 1, 2.5, 10, 60},
		}, []string{"route"}),
		gradings: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "sparkler_gradings_total", Help: "Tries at grading a submission.",
		}, []string{"outcome"}),
		gradeTimes: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "sparkler_grading_duration_seconds", Help: "Time from the start of grading a submission to its result.",
			Buckets: []float64{.05, .1, .25, .5, 1, 2.5, 5, 10, 30, 120},
		}, []string{"language"}),
		waits: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "sparkler_grading_wait_seconds", Help: "Time from a submission to the start of the grading that gave its result.",
			Buckets: []float64{.01, .1, .5, 1, 5, 15, 30, 60, 120, 300, 900},
		}),
	}
	// An alert on the first failure needs the counter to be there before it.
	for _, outcome := range []submission.Outcome{submission.Finished, submission.Failed, submission.Postponed} {
		m.gradings.WithLabelValues(string(outcome))
	}
	m.registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		m.requests, m.answerTimes, m.gradings, m.gradeTimes, m.waits, gauges{source},
	)
	return m
}

// Answered is for door.Config.OnAnswer.
func (m *Meter) Answered(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	if status != http.StatusSwitchingProtocols {
		m.answerTimes.WithLabelValues(route).Observe(took.Seconds())
	}
}

// Graded is for submission.Queue.Watch.
func (m *Meter) Graded(t submission.Timing) {
	m.gradings.WithLabelValues(string(t.Outcome)).Inc()
	if t.Outcome == submission.Finished {
		m.gradeTimes.WithLabelValues(t.Language).Observe(t.Took.Seconds())
		m.waits.Observe(t.Waited.Seconds())
	}
}

// CountSockets adds the number of open WebSockets.
func (m *Meter) CountSockets(open func() int) {
	m.registry.MustRegister(prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Name: "sparkler_websockets", Help: "Open WebSockets."}, func() float64 { return float64(open()) },
	))
}

// Routes returns the route of the metrics. An administrator's read-only key is enough for it.
func (m *Meter) Routes() []door.Route {
	// The figures that can be had are most wanted when the database fails. The server compresses by itself.
	handler := promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, DisableCompression: true})
	return []door.Route{{Method: http.MethodGet, Path: "/metrics", Access: door.Admin, Keys: door.ReadKeys, Handler: echo.WrapHandler(handler)}}
}
