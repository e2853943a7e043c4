// Package recipe builds the root of a custom template: an OCI image or the back
// end's own root, and then steps as in a Dockerfile. Each command runs in a
// sandbox of its own, and what it changed becomes a layer. Names, owners and
// the order of builds are left to the caller.
package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"sparkler/vmm/rootfs"
)

const (
	maxSteps    = 100
	maxStepText = 32 << 10
	maxSources  = 100
)

// Kind says what a step does.
type Kind string

// The kinds of step, with their arguments.
const (
	Run     Kind = "RUN"     // a command for /bin/sh
	Exec    Kind = "EXEC"    // a program and its arguments, which no shell reads
	Copy    Kind = "COPY"    // paths or patterns within Upload, and then where they go
	Env     Kind = "ENV"     // a name and a value, in which $NAME is replaced
	Workdir Kind = "WORKDIR" // a folder
	User    Kind = "USER"    // a name
)

// Recipe says how to build a root.
type Recipe struct {
	// Image is an OCI reference. Without one, the steps add to the back end's own root.
	Image string `json:"image,omitempty"`
	Steps []Step `json:"steps,omitempty"`
	// Login is for the image's registry. It is never stored.
	Login Login `json:"-"`
}

// Login is a user name with a password or token.
type Login struct{ User, Password string }

// Step is one instruction.
type Step struct {
	Kind Kind     `json:"kind"`
	Args []string `json:"args"`
	// Upload is the layer that Copy takes its files from.
	Upload string `json:"upload,omitempty"`
	// Title, if any, stands for the step in the log.
	Title string `json:"title,omitempty"`
	// Fresh runs this step and all later ones even if their results are cached.
	Fresh bool `json:"-"`
}

// String returns the step as the log shows it.
func (s Step) String() string {
	if s.Title != "" {
		return s.Title
	}
	return fmt.Sprintf("%s %.300s", s.Kind, strings.Join(s.Args, " "))
}

// Failure is the fault of a recipe, or of a server that it names. Its text is safe to show.
type Failure = rootfs.Refusal

func failf(format string, args ...any) error { return Failure(fmt.Sprintf(format, args...)) }

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	userName     = regexp.MustCompile(`^[\w.-]{1,64}(:[\w.-]{1,64})?$`)
)

// Check finds the faults that show without building.
func (r Recipe) Check() error {
	if _, err := name.ParseReference(r.Image); r.Image != "" && err != nil {
		return failf("%.200q is no image: write it as registry/name:tag", r.Image)
	}
	if len(r.Steps) > maxSteps {
		return failf("there are %d steps, and the limit is %d", len(r.Steps), maxSteps)
	}
	for n, step := range r.Steps {
		if problem := step.problem(); problem != "" {
			return failf("step %d (%.20s) %s", n+1, step.Kind, problem)
		}
	}
	return nil
}

func (s Step) problem() string {
	switch text := strings.Join(s.Args, " "); {
	case !slices.Contains([]Kind{Run, Exec, Copy, Env, Workdir, User}, s.Kind):
		return "is none of RUN, COPY, ENV, WORKDIR and USER"
	case len(text) > maxStepText || strings.Contains(text, "\x00"):
		return fmt.Sprintf("is longer than %d KB, or holds a zero byte", maxStepText>>10)
	case strings.TrimSpace(text) == "":
		return "is empty"
	case s.Kind == Copy && (len(s.Args) < 2 || len(s.Args) > maxSources+1 || s.Upload == ""):
		return fmt.Sprintf("needs uploaded files, 1 to %d of their paths, and where they go", maxSources)
	case s.Kind == Env && (len(s.Args) != 2 || !variableName.MatchString(s.Args[0])):
		return "needs a variable's name and its value"
	case (s.Kind == Run || s.Kind == Workdir) && len(s.Args) != 1:
		return "takes one argument"
	case s.Kind == User && !userName.MatchString(text):
		return "needs a user's name"
	}
	return ""
}
