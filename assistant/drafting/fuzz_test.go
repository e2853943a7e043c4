package drafting

import (
	"strings"
	"testing"

	"sparkler/classroom/authoring"
)

// FuzzProposal holds that a reply that is taken makes a bounded draft, whose tests expect nothing that the model wrote.
func FuzzProposal(f *testing.F) {
	f.Add("Here:\n```json\n" + `{"title":"T","solution":"print(1)","tests":[{"input":3,"expected_output":"9"},{"call":"f(1)","hidden":true}],"hints":["h"]}` + "\n```")
	f.Add(`{"title":"T","solution":"s","tests":[` + strings.Repeat("{},", maxTests) + `{"input":null}]}`)
	f.Add(`{"tests":[{"input":[1]}]`)
	f.Fuzz(func(t *testing.T, reply string) {
		p, err := readProposal(reply)
		if err != nil {
			return
		}
		var d authoring.Document
		d.Language = "python"
		if d = p.over(d); strings.TrimSpace(d.Title) == "" || len(d.Tests) > maxTests {
			t.Errorf("got the title %q and %d tests", d.Title, len(d.Tests))
		}
		for _, test := range d.Tests {
			if test.ExpectedOutput != "" || len(test.Keys) > 1 {
				t.Errorf("got the test %+v", test)
			}
		}
	})
}
