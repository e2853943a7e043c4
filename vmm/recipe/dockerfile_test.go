package recipe

import (
	"fmt"
	"strings"
	"testing"
)

func TestADockerfileBecomesSteps(t *testing.T) {
	r, err := ParseDockerfile("# why\r\nfrom registry.test/app:1\r\nLABEL a=b\n" + `
RUN echo "it's" \
  # not part of it
  && true
RUN ["tool", "a b"]
ENV A=1 B="x \"y\" $A" C='$A'
ENV D two words
COPY one "two b" /opt/
COPY ["a b", "c"]
WORKDIR /my app
USER ada`)
	var got []string
	for _, step := range r.Steps {
		got = append(got, fmt.Sprintf("%s %s", step.Kind, strings.Join(step.Args, "|")))
	}
	const want = `RUN echo "it's"   && true; EXEC tool|a b; ENV A|1; ENV B|x "y" $A; ENV C|\$A; ENV D|two words; COPY one|two b|/opt/; COPY a b|c; WORKDIR /my app; USER ada`
	if err != nil || r.Image != "registry.test/app:1" || strings.Join(got, "; ") != want {
		t.Errorf("got %q with %s, %v\nwant %s", r.Image, strings.Join(got, "; "), err, want)
	}
	if r, err := ParseDockerfile("FROM base\nRUN true"); err != nil || r.Image != "" {
		t.Errorf("got %+v, %v, want the usual root", r, err)
	}
	for text, want := range map[string]string{
		"RUN true\nCMD serve":   `line 2: "CMD" is none of`,
		"RUN true\nFROM a":      "line 2: FROM comes once",
		"FROM a AS b":           "an image alone",
		"COPY --from=a b c":     "no options",
		"\nCOPY a":              "line 2: COPY lacks an argument",
		`ENV A="b`:              "not closed",
		"RUN a \\\n b \\":       "line 1: the file ends after a backslash",
		"ADD https://a.test/ /": `"ADD" is none of`,
	} {
		if _, err := ParseDockerfile(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v for %q, want %q", err, text, want)
		}
	}
}

func TestAMirrorServesTheImagesThatNameNoRegistry(t *testing.T) {
	b := Builder{Mirror: "mirror.test:5000"}
	digest := "@sha256:" + strings.Repeat("0", 64)
	for image, want := range map[string]string{
		"python:3.13":        "mirror.test:5000/library/python:3.13",
		"team/app" + digest:  "mirror.test:5000/team/app" + digest,
		"other.test/app:one": "other.test/app:one",
	} {
		if got, err := b.reference(image); err != nil || got.Name() != want {
			t.Errorf("got %v, %v for %s, want %s", got, err, image, want)
		}
	}
}
