package people_test

import (
	"bytes"
	"html"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"sparkler/web/webtest"
)

func wantPage(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got.Status != status || !strings.Contains(got.Body, text) {
			t.Errorf("got %d %s, want %d with %q", got.Status, got.Body, status, text)
		}
	}
}

func wantRedirect(t *testing.T, got webtest.Response, to string) {
	t.Helper()
	if got.Status != http.StatusSeeOther || got.Header.Get("Location") != to {
		t.Errorf("got %d to %q %s, want a redirect to %s", got.Status, got.Header.Get("Location"), got.Body, to)
	}
}

func find(t *testing.T, got webtest.Response, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(got.Body)
	if match == nil {
		t.Fatalf("got %d %s, want a match of %s", got.Status, got.Body, pattern)
	}
	return html.UnescapeString(match[1])
}

func field(t *testing.T, got webtest.Response, name string) string {
	t.Helper()
	return find(t, got, `name="`+name+`" value="([^"]*)"`)
}

func upload(t *testing.T, c *webtest.Client, url, name, text string) webtest.Response {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", name)
	_, _ = file.Write([]byte(text))
	_ = form.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, &body)
	request.Header = c.Header.Clone()
	request.Header.Set("Content-Type", form.FormDataContentType())
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var page bytes.Buffer
	_, _ = page.ReadFrom(response.Body)
	return webtest.Response{Status: response.StatusCode, Header: response.Header, Body: page.String()}
}

func TestThePages(t *testing.T) {
	s := webtest.Start(t)
	teacher := s.Admin("Teacher")

	t.Run("an upload is mapped, previewed and imported, and its card signs in", func(t *testing.T) {
		preview := upload(t, teacher, s.URL+"/people/import", "class.csv", "Nummer;Wer\n007;Ren\xe9e <b>\n")
		form := url.Values{
			"filename": {field(t, preview, "filename")}, "data": {field(t, preview, "data")},
			"header": {"1"}, "column": {"number", "name"}, "section": {"Lab"},
		}
		preview = teacher.Post("/people/import", form)
		wantPage(t, preview, http.StatusOK, "New students", "Renée &lt;b&gt;", "<td>007</td>")
		form.Set("proof", field(t, preview, "proof"))
		cards := teacher.Post("/people/import", form)
		wantPage(t, cards, http.StatusOK, "1 new", s.URL+"<wbr>/signin", s.Course.Code)
		wantRedirect(t, s.Stranger().Post("/signin", url.Values{
			"code": {s.Course.Code}, "name": {find(t, cards, `data-card="name"><bdi>([^<]*)`)}, "password": {find(t, cards, `data-card="password">([^<]*)`)},
		}), "/")
		wantPage(t, teacher.Post("/people/import", form), http.StatusConflict, "would change nothing")
		wantPage(t, teacher.Get("/people?q=renee"), http.StatusOK, "Renée &lt;b&gt;", ">Lab</td>")
	})

	t.Run("a bad list is refused with its text kept", func(t *testing.T) {
		wantPage(t, teacher.Post("/people/import", url.Values{"text": {" "}}), http.StatusBadRequest, "Paste some names")
		for _, mapping := range []url.Values{{"column": {""}}, {"column": {"name"}, "header": {"-3"}}, {"column": {"name"}, "header": {"99"}}} {
			mapping.Set("text", "Ada Example")
			wantPage(t, teacher.Post("/people/import", mapping), http.StatusBadRequest, `role="alert"`, "Ada Example</textarea>")
		}
	})

	student := s.Student("Joiner")
	page := "/people/" + strconv.FormatInt(student.Person.ID, 10)

	t.Run("somebody who is signed in joins another course and its staff as themselves", func(t *testing.T) {
		other, err := s.Courses.Create(t.Context(), teacher.Person, "Second course")
		if err != nil {
			t.Fatal(err)
		}
		in := "?course=" + strconv.FormatInt(other.ID, 10)
		wantPage(t, student.Get("/join"), http.StatusOK, "Join another course")
		wantRedirect(t, student.Post("/join", url.Values{"code": {other.Code}}), "/"+in)
		token := find(t, teacher.Post("/people/invitations"+in, url.Values{"role": {"assistant"}}), `/invite\?token=(\w+)`)
		wantPage(t, student.Get("/invite?token="+token), http.StatusOK, "Second course", "Joiner")
		wantRedirect(t, student.Post("/invite", url.Values{"token": {token}}), "/people"+in)
		wantPage(t, student.Get(page+in), http.StatusOK, "Assistant")
	})

	t.Run("a refused rename keeps what was typed", func(t *testing.T) {
		wantPage(t, teacher.Post(page+"/name", url.Values{"name": {"Renée <B>"}}), http.StatusConflict, "Add an initial", `value="Renée &lt;B&gt;"`)
	})

	t.Run("a removed student leaves the Class page until restored", func(t *testing.T) {
		wantRedirect(t, teacher.Post(page+"/remove", nil), page)
		if got := teacher.Get("/class"); strings.Contains(got.Body, "Joiner") {
			t.Errorf("got %s, want no Joiner", got.Body)
		}
		wantRedirect(t, teacher.Post(page+"/restore", nil), page)
		wantPage(t, teacher.Get("/class"), http.StatusOK, "Joiner")
	})
}
