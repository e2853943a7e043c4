package openid_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"sparkler/classroom"
	"sparkler/web/openid"
)

func TestAnIssuerNeedsAClientAndAPrivateConnection(t *testing.T) {
	for config, good := range map[openid.Config]bool{
		{}: true,
		{Issuer: "https://id.school.test/realm", ClientID: "a"}: true,
		{Issuer: "http://127.0.0.1:5556", ClientID: "a"}:        true,
		{Issuer: "http://id.school.test", ClientID: "a"}:        false,
		{Issuer: "id.school.test", ClientID: "a"}:               false,
		{Issuer: "https://id.school.test"}:                      false,
		{ClientSecret: "alone"}:                                 false,
	} {
		if err := config.Check(); (err == nil) != good {
			t.Errorf("%+v: got %v, want accepted = %v", config, err, good)
		}
	}
}

func TestAProviderThatHangsHoldsNobodyPastTheirRequest(t *testing.T) {
	asked := make(chan struct{})
	provider := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	}))
	defer provider.Close()
	client := openid.New(openid.Config{Issuer: provider.URL, ClientID: "a"}, new(classroom.Clock), slog.New(slog.DiscardHandler))
	ended := make(chan error)
	start := func() context.CancelFunc {
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_, _, err := client.Start(ctx, openid.Errand{})
			ended <- err
		}()
		return cancel
	}
	first := start()
	<-asked
	for _, cancel := range []context.CancelFunc{start(), first} {
		cancel()
		if err := <-ended; classroom.CodeOf(err) != classroom.Unavailable {
			t.Errorf("got %v, want the provider reported as unavailable", err)
		}
	}
}
