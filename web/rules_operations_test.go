package web_test

func init() {
	rules["GET /metrics"] = []rule{{path: "/metrics", admits: []caller{admin}}}
}
