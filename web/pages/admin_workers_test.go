package pages

import (
	"strings"
	"testing"

	"sparkler/classroom/status"
	"sparkler/grader/fleet"
)

func TestTheServerPageSaysWhichWorkersIsolationIsWeak(t *testing.T) {
	var html strings.Builder
	err := workerList(status.Report{WorkersOnly: true, Workers: []fleet.Status{
		{Name: "one", State: fleet.Ready, Weaknesses: []string{"No cgroups.", "One <user>."}},
		{Name: "sound", State: fleet.Ready},
		{Name: "two", State: fleet.Ready, Weaknesses: []string{"No cgroups."}},
	}}).Render(t.Context(), &html)
	if want := "<li>On one, two: No cgroups.</li><li>On one: One &lt;user&gt;.</li>"; err != nil || !strings.Contains(html.String(), want) {
		t.Errorf("got %s, %v; want %s", &html, err, want)
	}
}
