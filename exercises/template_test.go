package exercises

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestATemplateIsANameWithAnOptionalVersion(t *testing.T) {
	load := func(text []byte) (*Exercise, error) {
		return LoadFS(fstest.MapFS{"e/exercise.yaml": {Data: text}}, "e")
	}
	for reference, valid := range map[string]bool{"stats-1.0": true, "stats@3": true, "7": false, "stats@0": false, "stats@new": false, "a/b": false} {
		e, err := load([]byte("language: python\ntest_cases: none\ntemplate: " + reference))
		if !valid {
			if err == nil || !strings.Contains(err.Error(), "must be a template's name") {
				t.Errorf("got %v for %s, want it refused", err, reference)
			}
			continue
		}
		if err == nil {
			e, err = load(e.Files()["exercise.yaml"])
		}
		if err != nil || e.Template != reference {
			t.Errorf("got %+v, %v once it is written and read again, want the template %s", e, err, reference)
		}
	}
}
