package bench

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"sparkler/classroom/account"
	"sparkler/classroom/db"
)

// operator returns a client that may read the server's metrics.
func (s *Server) operator(ctx context.Context) (*browser, error) {
	if s.operatorKey == "" {
		d, err := db.OpenBeside(ctx, s.data())
		if err != nil {
			return nil, err
		}
		defer d.Close()
		if s.operatorKey, err = account.New(d).CreateKey(ctx, "bench"); err != nil {
			return nil, err
		}
	}
	return &browser{host: s.host, header: http.Header{"Authorization": {"Bearer " + s.operatorKey}}, client: newClient()}, nil
}

// metric reads one figure, whose name includes its labels.
func (b *browser) metric(ctx context.Context, name string) (float64, error) {
	_, text, err := b.do(ctx, http.MethodGet, "/metrics", "", nil, http.StatusOK)
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), "\n"+name+" ")
	number, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, errors.New("the server's metrics have no " + name)
	}
	return value, nil
}
