package web_test

import (
	"strings"

	"sparkler/classroom/account"
)

const someUUID = "5f0c6a52-3b1e-4c7d-9a44-0e2d8b6f7c11"

func init() {
	// No cookie opens another tool's route, so none of the walk's callers gets through.
	add := func(routes ...string) {
		for _, route := range routes {
			_, path, _ := strings.Cut(route, " ")
			rules[route] = []rule{{path: strings.NewReplacer(":uuid", someUUID, ":id", "71").Replace(path)}}
		}
	}
	forRunKeys := []string{
		"POST /submissions", "POST /submissions/", "GET /submissions/:uuid", "POST /submissions/batch", "GET /submissions/batch",
		"GET /languages", "GET /languages/", "GET /languages/all", "GET /languages/:id", "GET /statuses",
		"GET /about", "GET /version", "GET /config_info", "GET /workers", "POST /authenticate",
		"POST /mcp", "GET /mcp", "DELETE /mcp",
		"GET /api/v2/runtimes", "POST /api/v2/execute", "GET /api/v2/connect",
		"GET /api/v2/piston/runtimes", "POST /api/v2/piston/execute", "GET /api/v2/piston/connect",
	}
	add(forRunKeys...)
	add("GET /submissions", "GET /submissions/", "DELETE /submissions/:uuid", "POST /authorize")
	opened[account.ScopeRun] = append(opened[account.ScopeRun], forRunKeys...)
}
