package web_test

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"

	"sparkler/classroom/draft"
	"sparkler/classroom/playground"
	"sparkler/classroom/replay"
	"sparkler/web/webtest"
)

func (b bounds) requests() []bound {
	return []bound{
		{"A program", 1, func(n int) any {
			return said(b.key.Post("/api/run", webtest.Message{"language": "python", "files": slices.Repeat([]webtest.Message{{"name": "main.py"}}, n+1)}))
		}},
		{"carries a program", 1, func(n int) any { return b.announce(b.pupil, "POST /api/run", n*mb+1) }},
		{"A form", 1, func(n int) any { return b.announce(b.Stranger(), "POST /join", n*kb+1) }},
		{"headers", 1, func(n int) any {
			c := b.Stranger()
			c.Header.Set("Padding", text(n*kb+4096)) // package http allows that much more
			if got := c.Get("/healthz"); got.Status != http.StatusRequestHeaderFieldsTooLarge {
				return got.Status
			}
			return n
		}},
		{"Open WebSockets", 1, func(n int) any {
			tabs := b.Student("Tabs")
			for range n {
				tabs.Dial("/ws/execute")
			}
			_, answer := tabs.Handshake("/ws/execute")
			return said(answer)
		}},
		{"REPL entries", 1, func(n int) any {
			socket := b.key.Dial("/ws/repl")
			defer func() { _ = socket.Close() }()
			for range n + 2 { // the first is running
				socket.Send(webtest.Message{"type": "execute", "code": "input()"})
			}
			for {
				if m := socket.Next(); m.Text("type") == "error" {
					return m
				}
			}
		}},
	}
}

func (b bounds) drafts() []bound {
	return []bound{
		{"A batch", 2, func(n int) any { return b.announce(b.pupil, "POST /api/exercises/echo/draft", n*mb+1) }},
		{"A batch", 3, func(n int) any {
			socket := b.pupil.Dial("/ws/exercises/echo/draft")
			socket.Send(webtest.Message{"padding": text(n * kb)})
			for {
				if m := socket.Next(); m.Text("type") == "error" {
					return m
				}
			}
		}},
	}
}

func (b bounds) terminals() []bound {
	return []bound{
		{"The names", 1, func(n int) any {
			_, answer := b.pupil.Handshake("/ws/terminal?project=" + text(n+1))
			return said(answer)
		}},
		{"Processes of one person", 1, func(n int) any {
			busy, last := b.Student("Busy"), webtest.Message{}
			for i := range n + 1 {
				socket := busy.Dial(fmt.Sprint("/ws/terminal?terminal=", i))
				socket.Send(webtest.Message{"type": "start", "mode": "shell", "language": "python", "files": []webtest.Message{{"name": "main.py"}}})
				for last = socket.Next(); last.Text("type") != "started" && last.Text("type") != "error"; {
					last = socket.Next()
				}
			}
			return last.Text("message")
		}},
	}
}

func (b bounds) playground() []bound {
	ctx, store := b.t.Context(), playground.New(b.DB, b.Drafts, b.Grader.Languages)
	return []bound{
		{"New projects", 1, func(n int) any {
			return burst(n, func() error { return refusalOf(store.Create(ctx, b.pupil.Person, "A project", "python")) })
		}},
		{"Requests for links", 1, func(n int) any {
			return burst(n, func() error { return refusalOf(store.Shared(ctx, playground.Reader{Address: "a network"}, "guess")) })
		}},
	}
}

func (b bounds) replay() []bound {
	store := replay.New(b.DB, b.Courses, b.Submissions)
	return []bound{{"Requests", 1, func(n int) any {
		return burst(n, func() error {
			return refusalOf(store.Starter(b.t.Context(), b.pupil.Person, draft.Address{Slug: "echo"}))
		})
	}}}
}

func (b bounds) uploads() []bound {
	return []bound{
		{"upload", 1, func(n int) any { return b.announce(b.key, "POST /api/library", n*mb+1) }},
		{"upload", 2, func(n int) any {
			var body bytes.Buffer
			form := multipart.NewWriter(&body)
			for range n + 1 {
				b.must(refusalOf(form.CreateFormFile("files", "a.yaml")))
			}
			b.must(form.Close())
			request, err := http.NewRequestWithContext(b.t.Context(), http.MethodPost, b.URL+"/library/upload", &body)
			b.must(err)
			request.Header, request.Close = b.admin.Header.Clone(), true
			request.Header.Set("Content-Type", form.FormDataContentType())
			response, err := new(http.Transport).RoundTrip(request)
			b.must(err)
			defer response.Body.Close()
			page, _ := io.ReadAll(response.Body)
			return regexp.MustCompile(`Choose from[^<]*`).FindString(string(page))
		}},
	}
}

// longReplay moves a draft's version on, since an outline reads no edit after its start.
func (b bounds) longReplay() []bound {
	return []bound{{"Edits in", 1, func(n int) any {
		typist := b.Student("Typist")
		typist.Get("/api/exercises/echo/draft").Want(http.StatusOK)
		b.fill(1, "UPDATE draft SET version = ? WHERE person_id = ?", n+1, typist.Person.ID)
		o, err := replay.New(b.DB, b.Courses, b.Submissions).Outline(b.t.Context(), typist.Person, draft.Address{Slug: "echo"})
		if b.must(err); !o.Shortened || o.From != 1 {
			return "not the latest"
		}
		return o.To - o.From
	}}}
}
