package web_test

import (
	"maps"
	"net/url"
)

func init() {
	none, administrator := url.Values{}, []caller{admin}
	maps.Copy(rules, map[string][]rule{
		"GET /lti/keys": {{path: "/lti/keys", admits: everybody}},
		// No sign-in stands in for a platform's word or a ticket. Package lms tests those who have one.
		"GET /lti/register": {{path: "/lti/register?invitation=guess"}},
		"GET /lti/login":    {{path: "/lti/login?iss=unknown&login_hint=1"}},
		"POST /lti/login":   {{path: "/lti/login", body: url.Values{"iss": {"unknown"}, "login_hint": {"1"}}}},
		"GET /lti/continue": {{path: "/lti/continue?state=guess"}},
		"GET /lti/launch":   {{path: "/lti/launch"}},
		"POST /lti/launch":  {{path: "/lti/launch", body: url.Values{"state": {"guess"}}}},
		"POST /lti/setup":   {{path: "/lti/setup", body: url.Values{"ticket": {"guess"}}}},
		"POST /lti/pick":    {{path: "/lti/pick", body: url.Values{"ticket": {"guess"}}}},
		"POST /lti/visit":   {{path: "/lti/visit", body: url.Values{"ticket": {"guess"}}}},

		"GET /admin/lms":                  {{path: "/admin/lms", admits: administrator}},
		"POST /admin/lms/invitation":      {{path: "/admin/lms/invitation", body: url.Values{"site": {"https://lms.test"}}, admits: administrator}},
		"POST /admin/lms/key":             {{path: "/admin/lms/key", body: none, admits: administrator}},
		"GET /admin/lms/platform":         {{path: "/admin/lms/platform?product=canvas", admits: administrator}},
		"POST /admin/lms/platform":        {{path: "/admin/lms/platform", body: none, admits: administrator, status: 400}},
		"POST /admin/lms/platform/delete": {{path: "/admin/lms/platform/delete", body: none, admits: administrator}},

		"GET /lms":         {{path: "/lms?course={course}", admits: theStaff}},
		"POST /lms/code":   {{path: "/lms/code?course={course}", body: none, admits: administrator}},
		"POST /lms/resend": {{path: "/lms/resend?course={course}", body: none, admits: theStaff}},
		// The course has no LMS, which is what its instructor is told.
		"POST /lms/sync":       {{path: "/lms/sync?course={course}", body: none}},
		"POST /lms/forget":     {{path: "/lms/forget?course={course}", body: none}},
		"POST /lms/disconnect": {{path: "/lms/disconnect?course={course}", body: none}},
	})
}
