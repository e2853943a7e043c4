package assignment

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// fact is one setting of an assignment, in the words of the audit log.
type fact struct{ name, value string }

// facts has the same names in the same order for every assignment.
func facts(a Assignment, zone *time.Location) []fact {
	var items, sections []string
	for _, item := range a.Exercises {
		items = append(items, fmt.Sprintf("%s (%g points)", item.Slug, item.Points))
	}
	for _, s := range a.Sections {
		d := s.over(a.Dates)
		sections = append(sections, fmt.Sprintf("%s (opens %s, due %s, closes %s)", s.Name, orNone(d.Opens, zone), orNone(d.Due, zone), orNone(d.Closes, zone)))
	}
	state, attempts := "draft", "unlimited"
	if a.Published {
		state = "published"
	}
	if a.MaxAttempts > 0 {
		attempts = fmt.Sprint(a.MaxAttempts)
	}
	return append([]fact{
		{"title", a.Title},
		{"state", state},
		{"exercises", cmp.Or(strings.Join(items, ", "), "none")},
		{"opening time", orNone(a.Opens, zone)},
		{"due time", orNone(a.Due, zone)},
		{"closing time", orNone(a.Closes, zone)},
		{"sections' dates", cmp.Or(strings.Join(sections, ", "), "none")},
		{"late penalty", fmt.Sprintf("%g%% a day", a.LatePenalty)},
		{"attempts", attempts},
		{"counted submission", string(a.Counts)},
		{"hidden results", strings.ReplaceAll(string(a.ShowHidden), "_", " ")},
		{"solutions", strings.ReplaceAll(string(a.ShowSolutions), "_", " ")},
	}, examFacts(a.Exam)...)
}

func orNone(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return "none"
	}
	return FormatTime(t, zone)
}

func describe(a Assignment, zone *time.Location) string {
	var parts []string
	for _, f := range facts(a, zone) {
		if f.name != "title" && f.value != "none" {
			parts = append(parts, f.name+" "+f.value)
		}
	}
	return strings.Join(parts, "; ")
}

// describeChanges is empty if there are none.
func describeChanges(old, revised Assignment, zone *time.Location) string {
	var parts []string
	before := facts(old, zone)
	for i, f := range facts(revised, zone) {
		if f != before[i] {
			parts = append(parts, fmt.Sprintf("%s from %s to %s", f.name, before[i].value, f.value))
		}
	}
	if passwordReplaced(old.Exam, revised.Exam) {
		parts = append(parts, "a new room password")
	}
	return strings.Join(parts, "; ")
}

func describeTerms(t Terms) string {
	text := fmt.Sprintf("due %s, closing %s", orNone(t.Due, t.Zone), orNone(t.Closes, t.Zone))
	if t.MaxAttempts > 0 {
		text += fmt.Sprintf(", attempts %d", t.MaxAttempts)
	}
	return text
}
