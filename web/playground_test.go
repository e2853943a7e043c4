package web_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/course"
	"sparkler/classroom/draft"
	"sparkler/classroom/playground"
	"sparkler/web/webtest"
)

// answers checks a status, and texts that the body has or, after "not ", lacks.
func answers(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	for _, text := range append(texts, "") {
		unwanted, negated := strings.CutPrefix(text, "not ")
		if got.Status != status || strings.Contains(got.Body, unwanted) == negated {
			t.Errorf("got %d %.1500s, want %d with %q", got.Status, got.Body, status, text)
			return
		}
	}
}

func createProject(who *webtest.Client, name, language string) webtest.Response {
	return who.Post("/playground", url.Values{"name": {name}, "language": {language}})
}

func idOf(created webtest.Response) string { return path.Base(created.Header.Get("Location")) }

func addToProject(who *webtest.Client, id, name, content string) webtest.Response {
	var now draft.Snapshot
	address := "/api/projects/" + id + "/draft"
	who.Get(address).Decode(&now)
	return who.Post(address, webtest.Message{"draft": now.Draft, "version": now.Version, "edits": []webtest.Message{
		{"kind": "add", "file": name, "content": content, "client": "tab", "seq": now.Version},
	}})
}

func setLink(who *webtest.Client, id string, shared bool) string {
	var link struct{ URL string }
	who.Post("/api/projects/"+id+"/link", webtest.Message{"shared": shared}).Decode(&link)
	return "/shared/" + path.Base(link.URL)
}

func TestPlayground(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	ada, bo, stranger := s.Student("Ada Owner"), s.Student("Bo"), s.Stranger()

	t.Run("a link shows the latest files until it is turned off", func(t *testing.T) {
		id := idOf(createProject(ada, "Maze <b>", "python"))
		link := setLink(ada, id, true)
		if again := setLink(ada, id, true); again != link || len(path.Base(link)) < 26 {
			t.Errorf("got the links %s and %s, want one long one", link, again)
		}
		answers(t, addToProject(ada, id, "page.html", "<script>alert(1)</script>"), 200)
		seen := stranger.Get(link)
		answers(t, seen, 200, "Maze &lt;b&gt;", "&lt;script&gt;alert", "Hello, world!", "not Ada", "not <script>alert")
		if got := seen.Header.Get("X-Robots-Tag"); !strings.Contains(got, "noindex") {
			t.Errorf("X-Robots-Tag: got %q, want noindex", got)
		}
		answers(t, bo.Get(link), 200, "Make a copy", "not Ada", "not Turn the link off")
		answers(t, bo.Post(link+"/off", nil), 403)

		copied := idOf(bo.Post(link+"/copy", nil))
		answers(t, addToProject(bo, copied, "mine.py", "# Bo's"), 200)
		answers(t, stranger.Get("/api"+link), 200, "page.html", "not mine.py")
		setLink(ada, id, false)
		next := setLink(ada, id, true)
		answers(t, stranger.Get(link), 404, "turned off")
		answers(t, bo.Post(link+"/copy", nil), 404)
		answers(t, s.Member(s.Course, "Assistant", course.Assistant).Post(next+"/off", nil), 303)
		answers(t, stranger.Get(next), 404)

		last := setLink(ada, id, true)
		answers(t, ada.Post("/playground/"+id+"/delete", url.Values{"confirm": {"yes"}}), 303)
		answers(t, stranger.Get(last), 404)
		answers(t, ada.Get("/api/projects/"+id+"/draft"), 404)
		answers(t, bo.Get("/playground"), 200, "Copy of Maze", "Not shared")
		answers(t, bo.Get("/api/projects/"+copied+"/draft"), 200, "page.html", "mine.py")
	})

	t.Run("pruning leaves a project's files, and they can be downloaded", func(t *testing.T) {
		id := idOf(createProject(ada, "../Zoë: a/b", "python"))
		answers(t, addToProject(ada, id, "lib/old.py", "# old"), 200)
		if _, err := draft.Prune(t.Context(), s.DB, s.DB.Now().Add(time.Second)); err != nil {
			t.Fatal(err)
		}
		answers(t, ada.Get("/api/projects/"+id+"/replay"), 200, `"from":2,"to":2`, "# old")
		answers(t, ada.Get("/playground"), 200, "Zoë", "not 1970")
		body := ada.Get("/playground.zip").Body
		archive, err := zip.NewReader(strings.NewReader(body), int64(len(body)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := fs.ReadFile(archive, id+"-Zoë-a-b/lib/old.py"); string(got) != "# old" || len(archive.File) != 2 {
			t.Errorf("got %q and %v among %d files, want the text among 2", got, err, len(archive.File))
		}
	})

	t.Run("each limit is named", func(t *testing.T) {
		cy := s.Student("Cy")
		answers(t, createProject(cy, "Kept", "cobol"), 400, "no language", `value="Kept"`)
		answers(t, createProject(cy, " ", "python"), 400, "Enter a name")
		answers(t, createProject(cy, strings.Repeat("é", 101), "python"), 400, "at most 100")
		id := idOf(createProject(cy, strings.Repeat("é", 100), "python"))
		answers(t, addToProject(cy, id, "big.py", strings.Repeat("#", 51<<10)), 413, "50 KB")
		answers(t, cy.Post(setLink(cy, id, true)+"/copy", nil), 303)
		refused := 0
		for made := 2; made < playground.MaxProjects; made++ {
			if createProject(cy, fmt.Sprint(made), "python").Status == 429 {
				refused, made = refused+1, made-1
				s.DB.Clock().Advance(time.Hour)
			}
		}
		if refused == 0 {
			t.Error("100 projects were made at once, want a limit on the rate")
		}
		s.DB.Clock().Advance(time.Hour)
		answers(t, createProject(cy, "One more", "python"), 409, "the limit is 100")
	})

	t.Run("every language has a first program", func(t *testing.T) {
		for _, l := range s.Grader.Languages() {
			if l.Available {
				answers(t, bo.Get("/api/projects/"+idOf(createProject(bo, l.Name, l.ID))+"/draft"), 200, "Hello, world!")
			}
		}
	})
}
