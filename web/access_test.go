package web_test

import (
	"fmt"
	"hash/crc32"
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

// sights asks every route as the lowest and the highest caller whom it admits, and keeps each page once.
func (w *walk) sights() (sights []sight) {
	seen := map[string]bool{}
	look := func(route door.Route, r rule, who caller) {
		got := w.ask(route, r, w.clients[who])
		title := heading.FindString(got.Body)
		// A refusal or a form's answer is mostly a page that was seen already.
		kind := title
		if route.Method == http.MethodGet && got.Status == http.StatusOK {
			kind += fmt.Sprint(route.Path, who == student && len(r.admits) < len(signedIn))
		}
		if !seen[kind] && strings.HasPrefix(strings.ToLower(got.Body), "<!doctype html") {
			seen[title], seen[kind] = true, true
			sights = append(sights, sight{fmt.Sprintf("%s as %s", route, who), w.ids.Replace(r.path), w.clients[who].Token, got})
		}
	}
	// Forms come last, since they change what the pages show.
	routes := web.Table(w.Config)
	slices.SortStableFunc(routes, func(a, b door.Route) int { return strings.Compare(a.Method, b.Method) })
	for _, route := range routes {
		for _, r := range rules[route.String()] {
			if len(r.admits) > 0 && !r.signsOut && !strings.HasPrefix(r.path, "/ws/") {
				look(route, r, r.admits[0])
				look(route, r, r.admits[len(r.admits)-1])
			}
		}
	}
	return sights
}

func TestNoPageOfAnyRouteHasAnAccessibilityViolation(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	sights := w.sights()
	if testing.Short() {
		t.Log("SKIPPED: two pages in three are audited by make test-all alone")
		sights = slices.DeleteFunc(sights, func(s sight) bool { return crc32.ChecksumIEEE([]byte(s.Name))%3 != 0 })
	}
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
