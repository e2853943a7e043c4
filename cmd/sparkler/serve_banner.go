package main

import (
	"fmt"
	"strings"

	"sparkler/classroom/course"
	"sparkler/grader"
	"sparkler/vmm"
)

// banner is what the server tells its operator once it is ready.
type banner struct {
	address string
	// classAddresses is nil when only this machine is served.
	classAddresses []string
	data           string
	own            int
	isolation      vmm.Isolation
	languages      []grader.Language
	course         course.Course
	setupToken     string
	workers        []string
}

func (b banner) String() string {
	var text strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "  %-12s%s\n", label, fmt.Sprintf(format, args...))
	}
	fmt.Fprintf(&text, "\nSparkler is running at %s\n\n", b.address)
	row("Data", "%s", b.data)
	if b.own > 0 {
		row("Exercises", "%d of your own, ahead of the built-in ones", b.own)
	}
	row("Isolation", "%s (%s)", b.isolation.Name, b.isolation.Detail)
	for _, weakness := range b.isolation.Weaknesses {
		row("", "Note: %s", weakness)
	}
	for label, i := "Workers", 0; i < len(b.workers); label, i = "", i+1 {
		row(label, "%s", b.workers[i])
	}
	var available []string
	for _, language := range b.languages {
		if language.Available {
			available = append(available, language.Name)
		}
	}
	if available == nil {
		available = []string{"none"}
	}
	row("Languages", "%s", strings.Join(available, ", "))
	for _, language := range b.languages {
		if !language.Available {
			row("", "%s is unavailable. Install it with: %s", language.Name, language.Install)
		}
	}

	text.WriteString("\n")
	row("Class code", "%s", b.course.Code)
	switch {
	case b.classAddresses == nil:
		row("Join at", "%s/join (this computer only; --lan lets in the local network)", b.address)
	case len(b.classAddresses) == 0:
		row("Join at", "%s/join (this computer is on no network)", b.address)
	}
	for _, address := range b.classAddresses {
		row("Join at", "%s/join", address)
	}
	if b.setupToken != "" {
		fmt.Fprintf(&text, "\nOpen this link to become the administrator. It works once:\n\n  %s/setup?token=%s\n", b.address, b.setupToken)
	}
	text.WriteString("\nPress Ctrl-C to stop.\n")
	return text.String()
}
