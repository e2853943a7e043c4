package door

import (
	"sparkler/classroom"
	"sparkler/classroom/account"
)

// Keys says which API keys a route admits. The zero value admits those with the
// scope "full" and operators' keys. A Public route takes any other key for a stranger.
type Keys uint8

// Each of the first three also admits the keys with one narrow scope. They can be joined with |.
const (
	// RunKeys is for a route that runs code, and neither shows nor stores anybody's work.
	RunKeys Keys = 1 << iota
	// ReadKeys is for a route that changes nothing and shows no class code or other way in.
	ReadKeys
	// AuthorKeys is for a route that sends exercises to a library.
	AuthorKeys
	// NoKeys admits a browser alone. It is for a route that makes keys, sets
	// passwords or decides who can sign in, so that revoking a key undoes its leak.
	NoKeys
)

var narrowScopes = map[account.Scope]Keys{account.ScopeRun: RunKeys, account.ScopeRead: ReadKeys, account.ScopeAuthor: AuthorKeys}

func (k Keys) admit(scope account.Scope) bool {
	if scope == account.ScopeFull || scope == account.ScopeOperator {
		return k != NoKeys
	}
	return k&narrowScopes[scope] != 0
}

// Scopes names those of people's keys that are admitted.
func (k Keys) Scopes() (names []string) {
	for _, scope := range []account.Scope{account.ScopeRun, account.ScopeRead, account.ScopeAuthor, account.ScopeFull} {
		if k.admit(scope) {
			names = append(names, string(scope))
		}
	}
	return names
}

func (v *visit) checkScope(route Route) error {
	switch {
	case !v.byKey || route.Keys.admit(v.scope):
		return nil
	case route.Access == Public:
		v.person, v.byKey, v.scope, v.token = account.Person{}, false, "", ""
		return nil
	case route.Keys == NoKeys:
		return classroom.Errorf(classroom.Forbidden, "No API key can do this. Sign in with a browser.")
	}
	return classroom.Errorf(classroom.Forbidden, "This API key has the scope “%s”, which does not cover this route. Make one with another scope on your account's page.", v.scope)
}
