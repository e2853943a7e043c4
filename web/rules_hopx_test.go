package web_test

import (
	"strings"

	"sparkler/web/hopx"
)

func init() {
	// Nobody here has an API key or a sandbox's token, and no cookie stands in for either.
	for _, route := range hopx.Routes(hopx.Config{}) {
		rules[route.String()] = []rule{{path: strings.NewReplacer(":id", "1", "*", "vnc").Replace(route.Path)}}
	}
	rules["GET /health"] = []rule{{path: "/health", admits: everybody}}
}
