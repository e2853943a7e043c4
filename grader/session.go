package grader

// EndSession gives back the named session's sandbox now, for a caller that
// knows the name will not be used again.
func (g *Grader) EndSession(name string) { g.config.Sessions.End(name) }
