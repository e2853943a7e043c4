package assignments

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/web/internal/page"
)

// defaultPoints is what an exercise is worth until the instructor says otherwise.
const defaultPoints = "10"

// form is the assignment form: its fields as they were typed, and what they can choose from.
type form struct {
	url.Values
	assignment.Choices
	// id is 0 for a new assignment.
	id int64
	// address is the instructor's own, as the server sees it.
	address string
}

// fieldsOf fills the form's fields from an assignment.
func fieldsOf(a assignment.Assignment, zone *time.Location) url.Values {
	v := url.Values{
		"title": {a.Title}, "late_penalty": {unlessZero(a.LatePenalty)}, "max_attempts": {unlessZero(float64(a.MaxAttempts))},
		"counts": {string(a.Counts)}, "show_hidden": {string(a.ShowHidden)}, "show_solutions": {string(a.ShowSolutions)},
	}
	setDates := func(suffix string, d assignment.Dates) {
		v.Set("opens"+suffix, typed(d.Opens, zone))
		v.Set("due"+suffix, typed(d.Due, zone))
		v.Set("closes"+suffix, typed(d.Closes, zone))
	}
	setDates("", a.Dates)
	setExamFields(v, a.Exam)
	for _, section := range a.Sections {
		setDates(sectionSuffix(section), section.Dates)
	}
	for i, item := range a.Exercises {
		v.Add("exercise", item.Slug)
		v.Set("order."+item.Slug, strconv.Itoa(i+1))
		v.Set("points."+item.Slug, decimal(item.Points))
	}
	if a.ShowSolutions == assignment.AtOnce {
		v.Set("solutions_understood", "on")
	}
	return v
}

func sectionSuffix(s assignment.SectionDates) string { return "." + page.Number(s.SectionID) }

func (f form) chosen(e course.Entry) bool { return slices.Contains(f.Values["exercise"], e.Slug) }

// rows has the chosen exercises first.
func (f form) rows() []course.Entry {
	rest := slices.DeleteFunc(slices.Clone(f.Exercises), f.chosen)
	return append(slices.DeleteFunc(slices.Clone(f.Exercises), func(e course.Entry) bool { return !f.chosen(e) }), rest...)
}

func (f form) hasSectionDates() bool {
	return slices.ContainsFunc(f.Sections, func(s assignment.SectionDates) bool {
		suffix := sectionSuffix(s)
		return f.Get("opens"+suffix)+f.Get("due"+suffix)+f.Get("closes"+suffix) != ""
	})
}

// read returns the assignment that the fields describe, and notes on how their times were taken.
func (f form) read(in course.Course) (a assignment.Assignment, notes string, err error) {
	a = assignment.Assignment{ID: f.id, CourseID: in.ID, Title: f.Get("title"), Published: f.Has("publish"), Rules: assignment.Rules{
		Counts:        assignment.Counts(f.Get("counts")),
		ShowHidden:    assignment.Release(f.Get("show_hidden")),
		ShowSolutions: assignment.Release(f.Get("show_solutions")),
	}}
	zone := in.Zone()
	if a.Dates, notes, err = assignment.ParseDates(f.Get("opens"), f.Get("due"), f.Get("closes"), zone); err != nil {
		return a, "", err
	}
	for _, section := range f.Sections {
		suffix, note := sectionSuffix(section), ""
		if section.Dates, note, err = assignment.ParseDates(f.Get("opens"+suffix), f.Get("due"+suffix), f.Get("closes"+suffix), zone); err != nil {
			return a, "", classroom.Errorf(classroom.Invalid, "Section %s: %v", section.Name, err)
		}
		if note != "" {
			notes += fmt.Sprintf(" Section %s: %s", section.Name, note)
		}
		a.Sections = append(a.Sections, section)
	}
	if a.LatePenalty, err = number(f.Get("late_penalty"), "The late penalty"); err != nil {
		return a, "", err
	}
	if a.MaxAttempts, err = whole(f.Get("max_attempts"), "The number of attempts"); err != nil {
		return a, "", err
	}
	if a.ShowSolutions == assignment.AtOnce && !f.Has("solutions_understood") {
		return a, "", classroom.Errorf(classroom.Invalid, "With solutions shown at once, students can copy them and submit them for credit. Tick the box under that choice if you mean it.")
	}
	if a.Exam, err = f.exam(); err != nil {
		return a, "", err
	}
	a.Exercises, err = f.items()
	return a, notes, err
}

// items returns the chosen exercises by their order numbers. Those with none come last, as listed.
func (f form) items() ([]assignment.Item, error) {
	var items []assignment.Item
	order := map[string]float64{}
	for _, slug := range f.Values["exercise"] {
		item := assignment.Item{Entry: course.Entry{Slug: slug}}
		var err error
		if item.Points, err = number(cmp.Or(f.Get("points."+slug), defaultPoints), fmt.Sprintf("The points for %.80q", slug)); err != nil {
			return nil, err
		}
		order[slug] = math.Inf(1)
		if text := f.Get("order." + slug); text != "" {
			if order[slug], err = number(text, fmt.Sprintf("The order of %.80q", slug)); err != nil {
				return nil, err
			}
		}
		items = append(items, item)
	}
	slices.SortStableFunc(items, func(a, b assignment.Item) int { return cmp.Compare(order[a.Slug], order[b.Slug]) })
	return items, nil
}

// number reads an empty field as 0.
func number(text, name string) (float64, error) {
	x, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(text), "0"), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, classroom.Errorf(classroom.Invalid, "%s must be a number, not %.40q.", name, text)
	}
	return x, nil
}

// whole reads an empty field as 0.
func whole(text, name string) (int, error) {
	n, err := strconv.Atoi(cmp.Or(strings.TrimSpace(text), "0"))
	if err != nil {
		return 0, classroom.Errorf(classroom.Invalid, "%s must be a whole number, not %.40q.", name, text)
	}
	return n, nil
}
