package embed

import (
	"html"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/embedding"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type settingsView struct {
	page.Frame
	server    string
	localOnly bool
	all       []embedding.Setting
	chosen    embedding.Setting
	typed     string
}

func (v settingsView) address(s embedding.Setting) string {
	path := "/courses/" + page.Number(v.Course.ID) + "/embedding"
	if s.Exercise.Slug == "" {
		return path
	}
	return page.In(0, path, "exercise", s.Exercise.Slug)
}

func titleOf(s embedding.Setting) string {
	if s.Exercise.ID == 0 {
		return "Runnable snippets"
	}
	return s.Exercise.Title
}

func (v settingsView) frameAddress() string {
	address := v.server + "/embed/" + v.chosen.Token
	if v.chosen.Exercise.ID == 0 {
		address += "?language=python#code=print(%22Hello%22)"
	}
	return address
}

func (v settingsView) elementTags() string {
	element := `<sparkler-exercise embed="` + v.chosen.Token + `"></sparkler-exercise>`
	if v.chosen.Exercise.ID == 0 {
		element = `<sparkler-snippet embed="` + v.chosen.Token + `" language="python"><pre>` + "\nprint(\"Hello\")\n</pre></sparkler-snippet>"
	}
	return `<script src="` + v.server + `/embed.js" async></script>` + "\n" + element
}

func (v settingsView) frameTag() string {
	height := "700"
	if v.chosen.Exercise.ID == 0 {
		height = "340"
	}
	return `<iframe src="` + v.frameAddress() + `" title="` + html.EscapeString(titleOf(v.chosen)) + `" width="100%" height="` + height + `" frameborder="0"></iframe>`
}

// settings reads the page for the exercise that the query names, or for snippets.
func (s site) settings(c echo.Context) (v settingsView, err error) {
	id, err := door.PathID(c, "id")
	if err != nil {
		return v, err
	}
	if v.all, err = s.store.Settings(c.Request().Context(), door.Person(c), id); err != nil {
		return v, err
	}
	i := slices.IndexFunc(v.all, func(one embedding.Setting) bool { return one.Exercise.Slug == c.QueryParam("exercise") })
	if i < 0 {
		return v, classroom.Errorf(classroom.NotFound, "The course has no such published exercise.")
	}
	v.chosen, v.typed = v.all[i], strings.Join(v.all[i].Sites, ", ")
	v.server, v.localOnly = page.ServerAddress(c, s.classURL)
	v.Frame, err = s.framer.Frame(c, id)
	return v, err
}

func (s site) showSettings(c echo.Context) error {
	v, err := s.settings(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, settingsPage(v, ""))
}

func (s site) saveSetting(c echo.Context) error {
	v, err := s.settings(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	v.typed = form.Get("sites")
	if err := s.store.Set(c.Request().Context(), v.Person, v.Course.ID, v.chosen.Exercise.Slug, v.typed); err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return settingsPage(v, problem) })
	}
	return page.Done(c, v.address(v.chosen), "The setting is saved.")
}
