package accounts

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// scopes are those that a person can choose, the narrowest first.
var scopes = []struct {
	account.Scope
	help string
}{
	{account.ScopeRun, "Runs code, and nothing else."},
	{account.ScopeRead, "Reads exercises, submissions and grades. Changes nothing."},
	{account.ScopeAuthor, "Sends exercises to the library, as sparkler push does."},
	{account.ScopeFull, "All that you can do, except keys, passwords and sign-in."},
}

func (v accountView) chosenScope() account.Scope {
	return cmp.Or(account.Scope(v.typed.Get("scope")), scopes[0].Scope)
}

// createKey answers with the key itself, which a redirect would have to store somewhere.
func (s site) createKey(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	f, err := s.frame(c)
	if err != nil {
		return err
	}
	scope := account.Scope(form.Get("scope"))
	token, err := s.Accounts.CreateOwnKey(c.Request().Context(), f.Person, form.Get("name"), scope)
	if err != nil {
		return s.refuse(c, keysPart, err)
	}
	return page.Render(c, http.StatusOK, newKeyPage(f, form.Get("name"), scope, token))
}

func (s site) revokeKey(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	who := door.Person(c)
	name, ownerID, err := s.Accounts.RevokeKey(c.Request().Context(), who, id)
	if err != nil {
		return err
	}
	door.CloseEndedSockets(c, ownerID)
	list := "/account"
	if ownerID != who.ID {
		list = "/account/keys"
	}
	return page.Done(c, back(c, list), "The key “"+name+"” is revoked.")
}

func (s site) showAllKeys(c echo.Context) error {
	f, err := s.frame(c)
	if err != nil {
		return err
	}
	keys, err := s.Accounts.AllKeys(c.Request().Context(), f.Person)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, allKeysPage(f, keys))
}
