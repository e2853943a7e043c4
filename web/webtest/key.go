package webtest

import "sparkler/classroom/account"

// Key returns a client with a new API key of a member of staff's, named for its scope.
func (s *Server) Key(owner account.Person, scope account.Scope) *Client {
	s.t.Helper()
	token, err := s.Accounts.CreateOwnKey(s.t.Context(), owner, string(scope), scope)
	s.must(err)
	c := s.Stranger()
	c.Person, c.Token = owner, token
	c.Header.Set("Authorization", "Bearer "+token)
	return c
}
