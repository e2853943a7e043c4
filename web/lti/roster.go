package lti

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"sparkler/classroom/course"
	"sparkler/classroom/lti"
)

// The limits on a list that comes in pages.
const (
	maxPages    = 500
	maxEntries  = 20_000
	maxListTime = 5 * time.Minute
	maxID       = 255
)

const (
	membership = "http://purl.imsglobal.org/vocab/lis/v2/membership"
	testUser   = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
)

// courseRole returns the highest role in the course. Those in the institution or the system count for nothing.
func courseRole(roles []string) course.Role {
	has := func(name string) bool {
		return slices.Contains(roles, membership+"#"+name) || slices.Contains(roles, name)
	}
	// An assistant is sent as an instructor with a sub-role.
	assists := has("TeachingAssistant") || slices.ContainsFunc(roles, func(role string) bool {
		return strings.HasPrefix(role, membership+"/Instructor#TeachingAssistant")
	})
	switch {
	case has("Administrator"), has("Instructor") && !assists:
		return course.Instructor
	case assists, has("ContentDeveloper"):
		return course.Assistant
	case has("Learner"):
		return course.Student
	}
	return ""
}

// profile has the fields that a launch and a roster share.
type profile struct {
	Name  string `json:"name"`
	First string `json:"given_name"`
	Last  string `json:"family_name"`
	Email string `json:"email"`
}

func (p profile) user(subject, number string, roles []string) lti.User {
	return lti.User{Subject: subject, Name: p.Name, First: p.First, Last: p.Last, Email: p.Email, Number: number, Role: courseRole(roles)}
}

// id is text that some platforms write as a number.
type id string

func (i *id) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(i)) == nil {
		return nil
	}
	return json.Unmarshal(text, (*json.Number)(i))
}

func (t *Tool) roster(ctx context.Context, p lti.Platform, address string) (users []lti.User, err error) {
	type page struct {
		Members []struct {
			profile
			Subject id       `json:"user_id"`
			Number  id       `json:"lis_person_sourcedid"`
			Status  string   `json:"status"`
			Roles   []string `json:"roles"`
		} `json:"members"`
	}
	err = readPages(ctx, t, p, scopeRoster, address, "application/vnd.ims.lti-nrps.v2.membershipcontainer+json", func(got page) int {
		for _, m := range got.Members {
			if active := m.Status == "" || m.Status == "Active"; active && m.Subject != "" && len(m.Subject) <= maxID && !slices.Contains(m.Roles, testUser) {
				users = append(users, m.user(string(m.Subject), string(m.Number), m.Roles))
			}
		}
		return len(users)
	})
	return users, err
}

func (t *Tool) columns(ctx context.Context, p lti.Platform, address string) (columns []lti.Column, err error) {
	type page []struct {
		URL      string `json:"id"`
		Resource string `json:"resourceId"`
	}
	err = readPages(ctx, t, p, scopeColumns, address, "application/vnd.ims.lis.v2.lineitemcontainer+json", func(got page) int {
		for _, item := range got {
			columns = append(columns, lti.Column{URL: item.URL, Target: lti.ParseTarget(item.Resource)})
		}
		return len(columns)
	})
	return columns, err
}

var nextLink = regexp.MustCompile(`<([^>]*)>[^<]*;\s*rel="?next\b`)

// readPages hands each page to take, which returns how many entries it has so far.
func readPages[Page any](ctx context.Context, t *Tool, p lti.Platform, scope, address, mediaType string, take func(Page) int) error {
	began := time.Now()
	for range maxPages {
		got, err := t.service(ctx, p, scope, request{method: http.MethodGet, url: address, accept: mediaType})
		if err != nil {
			return err
		}
		if !got.ok() {
			return refusal(got)
		}
		var page Page
		if err := json.Unmarshal(got.body, &page); err != nil {
			return setback(false, "The LMS's list cannot be read (%.200v).", err)
		}
		if take(page) > maxEntries || time.Since(began) > maxListTime {
			break
		}
		next := nextLink.FindStringSubmatch(strings.Join(got.header.Values("Link"), ","))
		if next == nil {
			return nil
		}
		address = next[1]
	}
	return setback(false, "The LMS's list has over %d entries or %d pages, or took over %.0f minutes.", maxEntries, maxPages, maxListTime.Minutes())
}
