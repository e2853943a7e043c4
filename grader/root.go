package grader

import (
	"context"
	"errors"
	"path"
)

// Root is the file system that a template stands for. The zero value is the usual one.
type Root struct {
	Version string `json:"version,omitempty"`
	// Whole says that it comes from an image, and so has none of the server's toolchains.
	Whole bool `json:"whole,omitempty"`
}

// FindRoot returns the root of the template that an exercise names. An InputError says why there is none.
type FindRoot func(ctx context.Context, template string) (Root, error)

// settle fixes the root of a program that names a template, so that all its sandboxes, on any host, have the same.
func (g *Grader) settle(ctx context.Context, p *Program) (err error) {
	switch {
	case p.Template == "":
		return nil
	case g.config.Templates == nil:
		return inputErrorf("the exercise names the template %q, and there are no templates here", p.Template)
	}
	if p.Root, err = g.config.Templates(ctx, p.Template); err == nil {
		p.Template = ""
	}
	return err
}

// settleAndPlan is plan for a program that may name a template.
func (g *Grader) settleAndPlan(ctx context.Context, p Program) (*build, error) {
	if err := g.settle(ctx, &p); err != nil {
		return nil, err
	}
	return g.plan(p)
}

// moveTo fits a build that has yet to be planned to p's root.
func (b *build) moveTo(p Program) error {
	switch b.root = p.Root; {
	case p.Template != "":
		return errors.New("the program's template has not been looked up")
	case p.Root.Version == "":
	case !p.Root.Whole:
		// What was made ahead for a compiler rests on files that the template may have replaced.
		b.cold = b.cold || b.language != python && b.language != javascript
	case b.language == python || b.language == javascript:
		b.tools, b.stdbuf, b.cold = toolchain{program: path.Base(b.language.image.program), version: known("")}, "", true
	default:
		return inputErrorf("the exercise's template is built from an image, which serves Python and JavaScript alone; for %s, build one without an image", b.language.name)
	}
	return nil
}

// forTeacher is the root of a checker or generator, which may be in any language and may need the template's packages.
func (r Root) forTeacher() Root {
	if r.Whole {
		return Root{}
	}
	return r
}
