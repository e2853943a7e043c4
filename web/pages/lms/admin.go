package lms

import (
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	ties "sparkler/classroom/lti"
	"sparkler/web/door"
	"sparkler/web/internal/page"
	"sparkler/web/lti"
)

type adminView struct {
	page.Frame
	platforms []ties.Platform
	keys      []ties.Key
	server    string
	// site is what was typed for an invitation, and invitation the address that it gave.
	site, invitation string
}

func (s site) listPlatforms(c echo.Context) error { return s.showAdmin(c, adminView{}, nil) }

func (s site) showAdmin(c echo.Context, v adminView, failure error) (err error) {
	ctx := c.Request().Context()
	if v.platforms, err = s.tool.Platforms(ctx, door.Person(c)); err != nil {
		return err
	}
	if v.keys, err = s.tool.Keys(ctx); err != nil {
		return err
	}
	if v.Frame, err = s.framer.Frame(c, 0); err != nil {
		return err
	}
	v.server = server(c)
	return show(c, failure, func(problem string) templ.Component { return adminPage(v, problem) })
}

func (s site) invite(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	v := adminView{site: form.Get("site")}
	token, err := s.tool.Invite(c.Request().Context(), door.Person(c), v.site)
	if err == nil {
		v.invitation = server(c) + lti.RegisterPath + "?invitation=" + token
	}
	return s.showAdmin(c, v, err)
}

func (s site) rotate(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	if err := s.tool.Rotate(c.Request().Context(), door.Person(c), form.Has("at_once")); err != nil {
		return err
	}
	return page.Done(c, adminPath, "The new key is published.")
}

func (s site) editPlatform(c echo.Context) error {
	g := guideOf(guides(server(c)), c.QueryParam("product"))
	typed := url.Values{"name": {g.name}}
	for name, value := range g.known {
		typed.Set(name, value)
	}
	if id := number(c.QueryParam("id")); id != 0 {
		p, err := s.tool.Platform(c.Request().Context(), id)
		if err != nil {
			return err
		}
		typed = url.Values{
			"id": {page.Number(p.ID)}, "name": {p.Name}, "issuer": {p.Issuer}, "client_id": {p.ClientID},
			"auth_url": {p.AuthURL}, "token_url": {p.TokenURL}, "keys_url": {p.KeysURL}, "audience": {p.Audience},
			"deployments": {strings.Join(p.Deployments, " ")}, "sites": {strings.Join(p.Sites, " ")},
		}
	}
	return s.showPlatform(c, typed, nil)
}

func (s site) showPlatform(c echo.Context, typed url.Values, failure error) error {
	f, err := s.framer.Frame(c, 0)
	if err != nil {
		return err
	}
	g := guideOf(guides(server(c)), c.QueryParam("product"))
	return show(c, failure, func(problem string) templ.Component { return platformPage(f, g, typed, problem) })
}

func (s site) savePlatform(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	p := ties.Platform{
		ID: number(form.Get("id")), Name: form.Get("name"), Issuer: form.Get("issuer"), ClientID: form.Get("client_id"),
		AuthURL: form.Get("auth_url"), TokenURL: form.Get("token_url"), KeysURL: form.Get("keys_url"), Audience: form.Get("audience"),
		Deployments: listed(form.Get("deployments")), Sites: listed(form.Get("sites")),
	}
	if p.ID == 0 && len(p.Deployments) == 0 {
		// One client ID may serve every customer of a hosted LMS.
		err = classroom.Errorf(classroom.Invalid, "Give the deployment ID.")
	} else {
		err = s.tool.SavePlatform(c.Request().Context(), door.Person(c), p)
	}
	if err != nil {
		return s.showPlatform(c, form, err)
	}
	return page.Done(c, adminPath, "The registration is saved.")
}

// listed splits what has white space or commas between its entries.
func listed(typed string) []string { return strings.Fields(strings.ReplaceAll(typed, ",", " ")) }

func (s site) deletePlatform(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	if err := s.tool.DeletePlatform(c.Request().Context(), door.Person(c), number(form.Get("id"))); err != nil {
		return err
	}
	return page.Done(c, adminPath, "The registration is deleted.")
}
