package embedding

import (
	"slices"
	"strings"
	"testing"
)

// FuzzSites holds that no site can add to the policy that it is written into, and that a stored list reads the same again.
func FuzzSites(f *testing.F) {
	f.Add("Moodle.example.edu/course?a=b, http://*.example.edu:8080")
	f.Add("a.test;script-src *")
	f.Fuzz(func(t *testing.T, typed string) {
		sites, _ := parseSites(typed)
		for _, site := range sites {
			if _, host, _ := strings.Cut(site, "://"); host == "" || strings.Trim(strings.TrimPrefix(host, "*."), "abcdefghijklmnopqrstuvwxyz0123456789.-:") != "" {
				t.Errorf("got the site %q", site)
			}
		}
		if again, err := parseSites(strings.Join(sites, " ")); err != nil || !slices.Equal(again, sites) {
			t.Errorf("got %q and %v, want %q", again, err, sites)
		}
	})
}

func TestOnlySoManySitesAreTaken(t *testing.T) {
	typed := "a"
	for range maxSites {
		typed = typed + " " + strings.Repeat("b", strings.Count(typed, " ")+1)
	}
	if _, err := parseSites(typed); err == nil || !strings.Contains(err.Error(), "at most 20 sites") {
		t.Errorf("got %v, want the limit named", err)
	}
}
