package exercises

import (
	"cmp"
	"strings"
)

const defaultPassingScore = 100

var exerciseKeys = []string{
	"id", "title", "language", "description", "main", "starter_code", "read_only", "solution", "passing_score",
	"time_limit", "run_time_limit", "memory_limit", "disk_limit", "output_limit", "source_limit", "process_limit",
	"prompts", "hints", "rules", "test_cases",
	"compare", "checker", "interactor", "groups", "wrong", "stack_limit", "optimize", "template",
}

// parseManifest reads the YAML or JSON file of an exercise, or returns nil.
func (r *reader) parseManifest(name string) *fields {
	return r.parseKeys(name, "an exercise", "a language and a test", exerciseKeys)
}

// parseKeys reads a file that describes what, and must give at least that much.
func (r *reader) parseKeys(name, what, least string, known []string) *fields {
	r.manifest = name
	text, ok := r.readText(name, maxManifestBytes)
	if !ok {
		return nil
	}
	// Values count towards the exercise's size as they are used.
	r.bytes -= len(text)
	if strings.HasPrefix(text, "```") {
		r.report(name, 1, "starts with a Markdown fence; remove the ``` lines at both ends")
		return nil
	}
	parse := parseYAML
	if extension(name) == ".json" {
		parse = parseJSON
	}
	root, problem := parse(text)
	switch {
	case problem != nil:
		r.report(name, problem.Line, "%s", problem.Message)
	case root == nil:
		r.report(name, 0, "is empty; %s needs at least %s", what, least)
	default:
		return r.fields(root, what, known)
	}
	return nil
}

// build joins the manifest to the rest of the folder, whose name is name.
func (f *fields) build(parts folder, name string) *Exercise {
	lang := f.language()
	e := &Exercise{
		ID:           f.id(name),
		Language:     lang.id,
		Description:  f.description(parts),
		Template:     f.template(),
		PassingScore: f.number("passing_score", scoreRange, defaultPassingScore),
		TimeLimit:    f.duration("time_limit", timeRange),
		RunTimeLimit: f.duration("run_time_limit", runTimeRange),
		MemoryLimit:  int(f.number("memory_limit", memoryRange, 0)),
		DiskLimit:    int(f.number("disk_limit", diskRange, 0)),
		OutputLimit:  int(f.number("output_limit", outputRange, 0)),
		SourceLimit:  int(f.number("source_limit", sourceRange, 0)),
		ProcessLimit: int(f.number("process_limit", processRange, 0)),
		Prompts:      f.prompts(),
		Hints:        f.hints(),
		Rules:        f.rules(lang.id),
		Data:         f.readData(parts.data),
		Images:       f.readImages(parts.images),
	}
	e.Title = cmp.Or(f.label("title"), e.ID)
	f.addJudging(e, parts)
	e.Tests = f.tests(e, parts)
	f.addPrograms(e, lang, parts)
	f.checkNotebook(e, parts)
	e.ReadOnly = f.readOnly(e)
	f.checkOwnLimits(e)
	f.checkGenerated(e)
	return e
}

func (f *fields) id(name string) string {
	f.idLine = f.lines["id"]
	id := slug(name)
	if f.filled("id") {
		text, ok := f.scalar(f.values["id"], "id")
		if !ok {
			return ""
		}
		id = strings.TrimSpace(text)
	}
	switch {
	case validID.MatchString(id) && len(id) <= maxIDLength:
	case f.filled("id"):
		f.fail("id", `id %s must be up to %d ASCII letters, digits, "-", "_" or ".", and start with a letter or digit`, quote(id), maxIDLength)
	case !f.suggested["id"]:
		f.fail("id", "id is missing, and the name %s cannot serve as one", quote(name))
	}
	return id
}

func (f *fields) language() language {
	before := len(f.problems)
	name, given := f.word("language")
	lang, known := findLanguage(name)
	choices := strings.Join(LanguageIDs(), ", ")
	switch {
	case known:
	case given:
		f.fail("language", "unknown language %s; choose one of %s", quote(name), choices)
	case !f.suggested["language"] && len(f.problems) == before:
		f.fail("language", "language is missing; choose one of %s", choices)
	}
	return lang
}

func (f *fields) description(parts folder) string {
	if parts.readme == "" {
		return f.fileText("description", maxDescriptionBytes)
	}
	if f.filled("description") {
		f.fail("description", "the description is given twice, here and in %s; keep one", readmeFile)
	}
	text, _ := f.readText(parts.readme, maxDescriptionBytes)
	return text
}

func (f *fields) prompts() Prompts {
	word, given := f.word("prompts")
	prompts := Prompts(strings.ToLower(word))
	if given && prompts != PromptsOptional && prompts != PromptsExact {
		f.fail("prompts", "prompts must be %s or %s, not %s", PromptsOptional, PromptsExact, quote(word))
	}
	return cmp.Or(prompts, PromptsOptional)
}

func (f *fields) hints() []string {
	var hints []string
	for _, item := range f.items("hints", maxHints) {
		hint, ok := f.scalar(resolve(item), "a hint")
		switch hint = strings.TrimSpace(hint); {
		case !ok:
		case hint == "":
			f.report(f.manifest, item.Line, "a hint is empty")
		case len(hint) > maxHintBytes:
			f.report(f.manifest, item.Line, "a hint is too long: the limit is %s", formatSize(maxHintBytes))
		default:
			hints = append(hints, hint)
		}
	}
	return hints
}

// checkOwnLimits finds limits that no student could meet.
func (f *fields) checkOwnLimits(e *Exercise) {
	if e.SourceLimit > 0 {
		if err := CheckSourceLimit(e.Starter, e.SourceLimit); err != nil {
			f.fail("source_limit", "source_limit is too low for the starter: %s", err)
		}
	}
	for _, t := range e.Tests {
		if size := len(strings.TrimSpace(t.ExpectedOutput)); e.OutputLimit > 0 && size > e.OutputLimit*kb && e.CompareOf(t).Rule.NeedsExpected() {
			f.fail("output_limit", "output_limit is %s, but test %s expects %s", formatSize(e.OutputLimit*kb), quote(t.Name), formatSize(size))
			return
		}
	}
}
