package importer

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises/importer/internal/latex"
)

var (
	statementName = regexp.MustCompile(`^problem(?:\.([\w-]+))?\.(md|tex|pdf)$`)
	sampleMark    = regexp.MustCompile(`\{\{(nextsample|remainingsamples)\}\}`)
	plainName     = regexp.MustCompile(`(?m)^%%\s*plainproblemname:(.*)`)
)

func (p *problem) readStatement() error {
	dir := "statement"
	if !p.isDir(dir) {
		dir = "problem_statement"
	}
	names, err := p.list(dir)
	if err != nil {
		return err
	}
	statements := map[string]string{}
	var printed []string
	for _, name := range names {
		if m := statementName.FindStringSubmatch(name); m != nil && m[2] == "pdf" {
			printed = append(printed, name)
		} else if m != nil {
			statements[cmp.Or(m[1], "en")] = cmp.Or(statements[cmp.Or(m[1], "en")], path.Join(dir, name))
		}
	}
	locale := p.translation(statements)
	for _, other := range slices.Sorted(maps.Keys(statements)) {
		if other != locale {
			p.omit(statements[other], "an exercise has one description, and that in %q was taken", locale)
		}
	}
	titles := map[string]string{"en": p.config.Name.Value}
	_ = p.config.Name.Decode(&titles) // It may be one name.
	title := cmp.Or(titles[locale], titles[p.translation(titles)])
	p.setTitle(title)
	if locale == "" {
		p.omit(cmp.Or(strings.Join(printed, ", "), "the statement"), "only a statement in LaTeX or Markdown can become the description")
		return nil
	}
	text, err := p.readText(statements[locale], maxConfigBytes)
	if err != nil {
		return err
	}
	if path.Ext(statements[locale]) == ".md" {
		p.describe(p.withImages(dir, sampleMark.ReplaceAllString(p.expand(text), "")))
		return nil
	}
	document := latex.Convert(text, latex.Files{
		Image:     func(name string) string { return p.image(dir, name) },
		Constants: p.constants,
		Text: func(name string) (string, error) {
			if name = path.Join(dir, name); !p.exists(name) {
				name += ".tex"
			}
			return p.readText(name, maxConfigBytes)
		},
	})
	if m := plainName.FindStringSubmatch(text); m != nil {
		document.Title = m[1]
	}
	if p.legacy || title == "" {
		p.setTitle(document.Title)
	}
	for _, lost := range document.Lost {
		p.omit(lost+" in "+statements[locale], "it has no form in Markdown")
	}
	p.describe(document.Markdown)
	return nil
}

// describeSample adds a sample to the description, as a judge does.
func (p *problem) describeSample(base, input, answer string) {
	const longest = 4 << 10
	if len(p.e.Description) > 200<<10 {
		return
	}
	shown := func(text string, suffixes ...string) string {
		for _, suffix := range suffixes {
			if other, err := p.readText(base+suffix, maxTestBytes); err == nil {
				text = other
			}
		}
		if len(text) > longest {
			text = strings.ToValidUTF8(text[:longest], "") + "…"
		}
		return codeBlock(text)
	}
	p.samples++
	heading := fmt.Sprintf("## Sample %d\n\n", p.samples)
	switch {
	case p.exists(base + ".interaction"):
		p.describe(heading + "Your program reads the lines marked `<` and writes those marked `>`.\n\n" + shown("", ".interaction"))
	case !p.interactive || p.exists(base+".in.statement"):
		p.describe(heading + "Input:\n\n" + shown(input, ".in.statement") + "\n\nOutput:\n\n" + shown(answer, ".out", ".ans.statement"))
	}
}
