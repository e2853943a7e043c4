package recipe

import (
	"errors"
	"strings"
	"testing"
)

// FuzzDockerfile holds that a file is refused at a line, or gives steps that can be checked and shown.
func FuzzDockerfile(f *testing.F) {
	f.Add("FROM base\nRUN a \\\n # b\n && c\nRUN [\"a\", \"b c\"]\nENV A=1 B=\"x \\\"y\" C='$A'\nENV D two words\nCOPY a \"b c\" /opt/\nWORKDIR /a b\nUSER ada")
	f.Add("\ufeffenv ''\r\n\\\n \\\nCOPY \"")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ParseDockerfile(text)
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("got %v, want a line named", err)
		}
		if err == nil {
			err = r.Check()
		}
		if _, refused := errors.AsType[Failure](err); err != nil && !refused {
			t.Errorf("got %v, want a Failure", err)
		}
		for _, step := range r.Steps {
			if len(step.Args) == 0 || len([]rune(step.String())) > 310 {
				t.Errorf("got the step %+v", step)
			}
		}
	})
}
