package importer

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"sparkler/exercises"
)

const (
	exercismTime    = 20 * time.Second
	exercismMemory  = 512
	exercismThreads = 1024
	maxHints        = 20
	maxHintBytes    = 4 << 10
)

var (
	skippedInJest  = regexp.MustCompile(`(?m)^(\s*)x(test|it|describe)\b(\s*[(.])`)
	skippedInJUnit = regexp.MustCompile(`@(Disabled|Ignore)\b(\s*\(\s*"(\\.|[^"\\])*"\s*\))?`)
	stillSkipped   = regexp.MustCompile(`(?m)^\s*((test|it|describe)\.skip\b|@unittest\.skip\(|@pytest\.mark\.skip\()`)
	startsThreads  = regexp.MustCompile(`\bThread\b|\bExecutors\b|\bstd::(j?thread|async)\b`)
	hasCases       = regexp.MustCompile(`(?m)^\s*(def test|(test|it|describe)\s*[(.]|@(Parameterized|Repeated)?Test\b|(TEMPLATE_)?TEST_CASE|SCENARIO)`)
)

// enablers turn on the cases that a track leaves for the student to turn on one by one.
var enablers = map[string]func(string) string{
	"python":     func(text string) string { return text },
	"javascript": func(text string) string { return skippedInJest.ReplaceAllString(text, "$1$2$3") },
	"java":       func(text string) string { return skippedInJUnit.ReplaceAllString(text, "") },
	"cpp":        func(text string) string { return "#define EXERCISM_RUN_ALL_TESTS\n" + text },
}

var (
	gradleLibrary = regexp.MustCompile(`(?m)^\s*(?:testI|i)mplementation\s*\(?\s*["']([^"':]+:[^"':]+)`)
	boostHeader   = regexp.MustCompile(`#include\s*[<"]boost/`)
)

func (d *draft) exercismLibraries(files []exercises.File) {
	const reason = "Sparkler does not bring this library"
	build, _ := d.readText("build.gradle", maxConfigBytes) // Only Java has one.
	for _, m := range gradleLibrary.FindAllStringSubmatch(build, -1) {
		if !strings.HasPrefix(m[1], "org.junit") && !strings.HasPrefix(m[1], "org.assertj") {
			d.omit(m[1], reason)
		}
	}
	for _, f := range files {
		if boostHeader.MatchString(f.Content) {
			d.omit("Boost", reason)
		}
	}
}

func (d *draft) exercismDocs(config exercismConfig) error {
	for _, name := range []string{"introduction.md", "introduction.append.md", "instructions.md", "instructions.append.md", "hints.md"} {
		if !d.exists(".docs/" + name) {
			continue
		}
		text, err := d.readText(".docs/"+name, maxConfigBytes)
		switch {
		case err != nil:
			return err
		case name == "hints.md":
			d.exercismHints(text)
			continue
		case strings.Contains(name, "append"):
			// Exercism does not show that heading either.
			text = firstHeading.ReplaceAllString(text, "")
		}
		d.describe(d.withImages(".docs", exercismMarkdown(text)))
	}
	credit := "From Exercism"
	if len(config.Authors) > 0 {
		credit += ", by " + strings.Join(config.Authors, ", ")
	}
	if source := strings.TrimSpace(config.Source + " " + config.SourceURL); source != "" {
		credit += ". Source: " + source
	}
	d.describe("---\n\n" + printable(credit))
	for _, dir := range []string{".approaches", ".articles"} {
		if d.isDir(dir) {
			d.omit(dir, "Sparkler has no place for discussions of solutions")
		}
	}
	return nil
}

var (
	firstHeading = regexp.MustCompile(`\A\s*# .*\n`)
	linkTarget   = regexp.MustCompile(`(?m)^\[([^\]]+)\]:\s*(\S+).*\n?`)
	namedLink    = regexp.MustCompile(`\[([^\]]+)\]\[([^\]]+)\]`)
	hintHeading  = regexp.MustCompile(`(?m)^#+ +`)
)

// exercismMarkdown turns the site's own boxes into quotations, and puts the headings below the title.
func exercismMarkdown(text string) string {
	var out strings.Builder
	var box, code string
	for line := range strings.Lines(text) {
		m := fenceLine.FindStringSubmatch(line)
		switch {
		case m == nil:
			if code == "" && strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "######") {
				line = "#" + line
			}
		case code != "":
			if m[2] == "" && strings.HasPrefix(m[1], code) {
				code = ""
			}
		case box == "" && strings.HasPrefix(m[2], "exercism/"):
			box, line = m[1], fmt.Sprintf("**%s**\n>\n", capitalised(strings.TrimPrefix(m[2], "exercism/")))
		case box != "" && m[2] == "" && strings.HasPrefix(m[1], box):
			box, line = "", "\n"
		default:
			code = m[1]
		}
		if box != "" {
			out.WriteString("> ")
		}
		out.WriteString(line)
	}
	return out.String()
}

// exercismHints makes a hint of each section. Hints are plain text, so links are spelled out.
func (d *draft) exercismHints(text string) {
	targets := map[string]string{}
	for _, m := range linkTarget.FindAllStringSubmatch(text, -1) {
		targets[strings.ToLower(m[1])] = m[2]
	}
	text = namedLink.ReplaceAllStringFunc(linkTarget.ReplaceAllString(text, ""), func(link string) string {
		m := namedLink.FindStringSubmatch(link)
		if target, ok := targets[strings.ToLower(m[2])]; ok && len(target) < maxHintBytes {
			return fmt.Sprintf("%s (%s)", m[1], target)
		}
		return link
	})
	for _, section := range hintHeading.Split(text, -1) {
		heading, body, _ := strings.Cut(strings.TrimSpace(section), "\n")
		switch hint := heading + "\n" + strings.TrimSpace(body); {
		case body == "":
		case len(hint) > maxHintBytes || len(d.e.Hints) == maxHints:
			d.omit("the hint "+label(heading), "an exercise has at most %d hints of %d KB", maxHints, maxHintBytes>>10)
		default:
			d.e.Hints = append(d.e.Hints, hint)
		}
	}
}
