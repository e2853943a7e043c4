package web_test

import "maps"

func init() {
	// Nobody here has a key in X-API-KEY, and no cookie stands in for one.
	const api = "/jobe/index.php/restapi/"
	maps.Copy(rules, map[string][]rule{
		"GET " + api + "languages":  {{path: api + "languages"}},
		"POST " + api + "runs":      {{path: api + "runs"}},
		"POST " + api + "runs/":     {{path: api + "runs/"}},
		"PUT " + api + "files/:id":  {{path: api + "files/abcdef12"}},
		"HEAD " + api + "files/:id": {{path: api + "files/abcdef12"}},
	})
}
