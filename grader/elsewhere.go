package grader

import (
	"context"
	"strings"

	"sparkler/vmm/pool"
)

// GradeFunc is Grader.Grade, done by whatever means.
type GradeFunc func(ctx context.Context, owner string, priority pool.Priority, job Job) (Result, error)

// Facts gives, by each language's name, what two hosts must agree on for a
// command that one plans to mean the same on the other.
func (t Toolchains) Facts() map[string]string {
	facts := map[string]string{}
	for _, l := range languages {
		if found, ok := t.found[l.id]; ok {
			facts[l.name] = strings.TrimSpace(found.program + " " + found.version())
		}
	}
	if t.stdbuf != "" {
		facts["stdbuf"] = t.stdbuf
	}
	return facts
}
