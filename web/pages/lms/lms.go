// Package lms renders what LTI needs of a browser: the way from a login to a
// course, the picker of content, the administrator's registrations, and the
// instructor's view of the grades that left. The protocol is left to package
// web/lti, and the rules to package classroom/lti.
package lms

import (
	"math"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
	"sparkler/web/lti"
)

const (
	continuePath = "/lti/continue"
	setUpPath    = "/lti/setup"
	pickPath     = "/lti/pick"
	visitPath    = "/lti/visit"
	adminPath    = "/admin/lms"
	coursePath   = "/lms"
)

type site struct {
	tool   *lti.Tool
	framer page.Framer
}

// Routes returns the pages, and the addresses that platforms are told of.
func Routes(tool *lti.Tool, framer page.Framer) []door.Route {
	s := site{tool, framer}
	const get, post, noKeys = http.MethodGet, http.MethodPost, door.NoKeys
	return []door.Route{
		{Method: get, Path: lti.KeysPath, Access: door.Public, Handler: s.showKeys, Keys: noKeys},
		{Method: get, Path: lti.RegisterPath, Access: door.Public, Handler: framed(s.register), Keys: noKeys},
		{Method: get, Path: lti.LoginPath, Access: door.Public, Handler: framed(s.login), FromOtherSites: true, InExam: door.Anywhere},
		{Method: post, Path: lti.LoginPath, Access: door.Public, Handler: framed(s.login), FromOtherSites: true, InExam: door.Anywhere},
		{Method: get, Path: continuePath, Access: door.Public, Handler: framed(s.continueLogin), FromOtherSites: true, InExam: door.Anywhere},
		// It has no form, and so gets the refusal that says what the address is for.
		{Method: get, Path: lti.LaunchPath, Access: door.Public, Handler: framed(s.launch), FromOtherSites: true, InExam: door.Anywhere},
		{Method: post, Path: lti.LaunchPath, Access: door.Public, Handler: framed(s.launch), FromOtherSites: true, InExam: door.Anywhere},
		{Method: post, Path: setUpPath, Access: door.Public, Handler: framed(s.setUp), Keys: noKeys},
		{Method: post, Path: pickPath, Access: door.Public, Handler: framed(s.pick), Keys: noKeys},
		{Method: post, Path: visitPath, Access: door.Public, Handler: framed(s.visit), Keys: noKeys},

		{Method: get, Path: adminPath, Access: door.Admin, Handler: s.listPlatforms, Keys: noKeys},
		{Method: post, Path: adminPath + "/invitation", Access: door.Admin, Handler: s.invite, Keys: noKeys},
		{Method: post, Path: adminPath + "/key", Access: door.Admin, Handler: s.rotate, Keys: noKeys},
		{Method: get, Path: adminPath + "/platform", Access: door.Admin, Handler: s.editPlatform, Keys: noKeys},
		{Method: post, Path: adminPath + "/platform", Access: door.Admin, Handler: s.savePlatform, Keys: noKeys},
		{Method: post, Path: adminPath + "/platform/delete", Access: door.Admin, Handler: s.deletePlatform, Keys: noKeys},

		{Method: get, Path: coursePath, Access: door.SignedIn, Handler: s.showCourse},
		{Method: post, Path: coursePath + "/resend", Access: door.SignedIn, Handler: s.act(s.resend)},
		{Method: post, Path: coursePath + "/forget", Access: door.SignedIn, Handler: s.act(s.forget)},
		{Method: post, Path: coursePath + "/sync", Access: door.SignedIn, Handler: s.act(s.sync), Keys: noKeys},
		{Method: post, Path: coursePath + "/disconnect", Access: door.SignedIn, Handler: s.act(s.disconnect), Keys: noKeys},
		{Method: post, Path: coursePath + "/code", Access: door.SignedIn, Handler: s.makeCode, Keys: noKeys},
	}
}

// framed lets any site show a refusal, since a wrong registration may be the cause. A page
// that can do something narrows this to its platform.
func framed(handler echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		door.AllowFraming(c, "*")
		return handler(c)
	}
}

// server is this server's address as the browser has it, which is the one that the platform was given.
func server(c echo.Context) string {
	address, _ := page.ServerAddress(c, "")
	return address
}

// number reads an id. What is none is 0, which names nothing.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func points(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64) }
