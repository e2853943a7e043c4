package web

import (
	"sparkler/web/door"
	"sparkler/web/metrics"
)

// Table lets the tests, which start a server through package webtest, see every route.
func Table(c Config) []door.Route {
	c.meter = metrics.New(c.status())
	return table(c)
}
