package web_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sparkler/web"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

// sight is a whole page that a route answered with.
type sight struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Session string `json:"session"`
	answer  webtest.Response
}

var heading = regexp.MustCompile(`(?s)<h1.*?</h1>`)

// sights asks every route as a student and as the highest caller whom it admits, and keeps each page once.
func (w *walk) sights() (sights []sight) {
	seen := map[string]bool{}
	routes := web.Table(w.Config)
	for _, reading := range []bool{true, false} {
		for _, route := range routes {
			for _, r := range rules[route.String()] {
				if len(r.admits) == 0 || r.signsOut || reading != (route.Method == http.MethodGet) || strings.HasPrefix(r.path, "/ws/") {
					continue
				}
				for _, who := range slices.Compact([]caller{r.admits[0], r.admits[len(r.admits)-1]}) {
					got := w.ask(route, r, w.clients[who])
					title := heading.FindString(got.Body)
					if !strings.HasPrefix(strings.ToLower(got.Body), "<!doctype html") || seen[title] && (!reading || got.Status != http.StatusOK) {
						continue
					}
					if key := title + route.Path + fmt.Sprint(who == student && len(r.admits) < len(signedIn)); !seen[key] {
						seen[title], seen[key] = true, true
						path, _, _ := strings.Cut(w.ids.Replace(r.path), "#")
						sights = append(sights, sight{fmt.Sprintf("%s as %s", route, who), path, w.clients[who].Token, got})
					}
				}
			}
		}
	}
	return sights
}

func TestNoPageOfAnyRouteHasAnAccessibilityViolation(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	sights := w.sights()
	behind, err := url.Parse(w.URL)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(behind)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // The browser has left the page.
	// A form's answer cannot be asked for twice, so the browser is shown the one that was kept.
	front := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		i, err := strconv.Atoi(r.URL.Query().Get("sight"))
		if err != nil || !strings.HasPrefix(r.Header.Get("Accept"), "text/html") {
			proxy.ServeHTTP(out, r)
			return
		}
		maps.Copy(out.Header(), sights[i].answer.Header)
		out.Header().Del("Set-Cookie")
		_, _ = io.WriteString(out, sights[i].answer.Body)
	}))
	defer front.Close()
	webtest.Node(t, "browser/routes/access.ts", map[string]any{"url": front.URL, "cookie": door.CookieName, "sights": sights})
}
