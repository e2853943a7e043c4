package exercises

import (
	"regexp"
	"strings"
)

var (
	templateName    = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._-]{0,63}$`)
	templateVersion = regexp.MustCompile(`^[1-9][0-9]{0,8}$`)
)

// IsTemplateName reports whether an exercise could name a template that is called so.
func IsTemplateName(name string) bool { return templateName.MatchString(name) }

// template checks the form alone. Whether there is such a template depends on the server.
func (f *fields) template() string {
	reference, _ := f.word("template")
	name, version, pinned := strings.Cut(reference, "@")
	if reference != "" && (!IsTemplateName(name) || pinned && !templateVersion.MatchString(version)) {
		f.fail("template", "template %s must be a template's name, such as stats, or that and a version, such as stats@3", quote(reference))
		return ""
	}
	return reference
}
