package web_test

import "net/url"

func init() {
	rules["POST /admin/workers/drain"] = []rule{{path: "/admin/workers/drain", body: url.Values{"name": {"gone"}}, admits: []caller{admin}}}
}
