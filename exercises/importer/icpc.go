package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"sparkler/exercises"
)

const (
	icpcFormat   = "ICPC package"
	problemFile  = "problem.yaml"
	domjudgeFile = "domjudge-problem.ini"

	// The limits that judges usually give, in MB.
	usualMemory, usualOutput = 2048, 8
)

// problem is a package while it is being read.
type problem struct {
	*draft
	config problemConfig
	// legacy is the format without a version, as against 2025-09 and its drafts.
	legacy                        bool
	scoring, interactive, checked bool
	// checkerScores says that the checker gives each test its score.
	checkerScores bool
	constants     map[string]string
	samples       int
	generators    yaml.Node
}

type problemConfig struct {
	Version string `yaml:"problem_format_version"`
	Type    words
	// Name, Source and Credits each have several shapes.
	Name, Source, Credits yaml.Node
	Author, License       string
	Validation            words
	ValidatorFlags        words `yaml:"validator_flags"`
	Grading, Scoring      struct{ Objective string }
	Languages             words
	Constants             map[string]yaml.Node
	Limits                struct {
		TimeLimit       float64 `yaml:"time_limit"`
		TimeMultiplier  float64 `yaml:"time_multiplier"`
		TimeResolution  float64 `yaml:"time_resolution"`
		TimeMultipliers struct {
			Accepted float64 `yaml:"ac_to_time_limit"`
		} `yaml:"time_multipliers"`
		Memory, Output, Code int
		ValidationTime       float64 `yaml:"validation_time"`
		ValidationMemory     int     `yaml:"validation_memory"`
	}
}

// words is a list, or a text with spaces between its items. It is nil only if it is absent.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	*w = words{}
	if node.Kind == yaml.ScalarNode {
		*w = append(*w, strings.Fields(node.Value)...)
		return nil
	}
	return node.Decode((*[]string)(w))
}

func findICPC(s *search, dir string, entries []fs.DirEntry) bool {
	described := has(entries, problemFile, domjudgeFile)
	parts := has(entries, "problem_statement", "statement", "submissions")
	data := has(entries, "data") && (s.exists(path.Join(dir, "data/secret")) || s.exists(path.Join(dir, "data/sample")))
	if anyTwo := described && (parts || data) || parts && data; !anyTwo {
		return false
	}
	s.add(icpcFormat, dir, dir, s.folderName(dir), func(d *draft) error { return (&problem{draft: d}).read() })
	return true
}

// readYAML leaves into as it is if the file is missing.
func (d *draft) readYAML(name string, into any) error {
	if _, err := fs.Lstat(d.fsys, d.path(name)); err != nil {
		return nil
	}
	text, err := d.readText(name, maxConfigBytes)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err = yaml.Unmarshal([]byte(text), &document); err == nil && document.Kind != 0 {
		unquote(&document)
		err = document.Decode(into)
	}
	if err != nil {
		return fmt.Errorf("%s is not valid: %w", name, err)
	}
	return nil
}

// unquote lets a number in quotes be read as one. As text, it stays as it was typed.
func unquote(node *yaml.Node) {
	if _, err := strconv.ParseFloat(node.Value, 64); err == nil && node.Kind == yaml.ScalarNode {
		node.Tag, node.Style = "", 0
	}
	for _, inner := range node.Content {
		unquote(inner)
	}
}

func (p *problem) read() error {
	if err := p.readYAML(problemFile, &p.config); err != nil {
		return err
	}
	c := p.config
	p.legacy = c.Version == "" || strings.HasPrefix(c.Version, "legacy")
	kinds := slices.Concat(c.Type, c.Validation)
	p.scoring, p.interactive = slices.Contains(kinds, "scoring"), slices.Contains(kinds, "interactive")
	switch {
	case !p.legacy && !strings.HasPrefix(c.Version, "2023-07") && !strings.HasPrefix(c.Version, "2025-09"):
		return fmt.Errorf("its problem_format_version is %.40q; Sparkler reads legacy, 2023-07-draft and 2025-09", c.Version)
	case slices.Contains(kinds, "submit-answer"):
		return errors.New("it is a submit-answer problem, and Sparkler grades programs")
	case cmp.Or(c.Grading.Objective, c.Scoring.Objective) == "min":
		return errors.New("its objective is the lowest score, and Sparkler's scores count upwards")
	}
	p.e.Prompts, p.e.Optimize = exercises.PromptsExact, true
	p.readConstants()
	for _, step := range []func() error{p.readLimits, p.readValidator, p.readStatement, p.readTests, p.readSubmissions, p.omitTheRest} {
		if err := step(); err != nil {
			return err
		}
	}
	p.credit()
	return nil
}

func seconds(n float64) time.Duration {
	return time.Duration(min(n, maxTestTime.Seconds()) * float64(time.Second)).Round(time.Millisecond)
}

var domjudgeLimit = regexp.MustCompile(`(?m)^\s*timelimit\s*=\s*["']?([\d.]+)`)

func (p *problem) readLimits() error {
	limits := p.config.Limits
	const mostMemory, mostStack, mostOutput, usualCode = 16384, 1024, 64, 128
	p.e.MemoryLimit = min(cmp.Or(limits.Memory, usualMemory), mostMemory)
	p.e.StackLimit = min(p.e.MemoryLimit, mostStack)
	p.e.OutputLimit = min(cmp.Or(limits.Output, usualOutput), mostOutput) << 10
	p.e.SourceLimit = min(cmp.Or(limits.Code, usualCode), exercises.MaxFileBytes>>10)
	if limits.Memory > mostMemory || limits.Output > mostOutput || limits.TimeLimit > maxTestTime.Seconds() {
		p.omit("limits in "+problemFile, "the most is %g seconds, %d MB of memory and %d MB of output", maxTestTime.Seconds(), mostMemory, mostOutput)
	}
	// DOMjudge and its tools keep the limit beside the package's own files, if at all.
	given, _ := p.readText(".timelimit", maxConfigBytes)
	if ini, _ := p.readText(domjudgeFile, maxConfigBytes); domjudgeLimit.MatchString(ini) {
		given = domjudgeLimit.FindStringSubmatch(ini)[1]
	}
	beside, _ := strconv.ParseFloat(strings.TrimSpace(given), 64)
	if limit := cmp.Or(limits.TimeLimit, beside); limit > 0 {
		p.e.TimeLimit = seconds(limit)
		return nil
	}
	p.Timing = &Timing{Multiplier: cmp.Or(limits.TimeMultipliers.Accepted, 2), Resolution: seconds(cmp.Or(limits.TimeResolution, 1))}
	if p.legacy {
		p.Timing.Multiplier = cmp.Or(limits.TimeMultiplier, 5)
	}
	if !(p.Timing.Multiplier >= 1 && p.Timing.Multiplier <= 1000) || p.Timing.Resolution <= 0 {
		return errors.New("in " + problemFile + ", the time multiplier must be from 1 to 1000 and the time resolution above 0")
	}
	return nil
}

func (p *problem) readConstants() {
	p.constants = map[string]string{}
	for name, node := range p.config.Constants {
		p.constants[name], p.constants[name+".value"] = node.Value, node.Value
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			p.constants[name+"."+node.Content[i].Value] = node.Content[i+1].Value
		}
		p.constants[name] = p.constants[name+".value"]
	}
}

var constantUse = regexp.MustCompile(`\{\{[A-Za-z_][\w.]*\}\}`)

// expand fills in the package's constants, as far as a source file has room.
func (p *problem) expand(text string) string {
	room := exercises.MaxFileBytes
	return constantUse.ReplaceAllStringFunc(text, func(use string) string {
		value, ok := p.constants[use[2:len(use)-2]]
		if room -= len(value); !ok || room < 0 {
			return use
		}
		return value
	})
}

func (p *problem) readProgram(name string) (fileSet, error) {
	files, err := p.draft.readProgram(name)
	for name, text := range files {
		files[name] = p.expand(text)
	}
	return usualExtensions(files), err
}

func (p *problem) readValidator() error {
	name := "output_validator"
	old, err := p.list("output_validators")
	switch {
	case err != nil:
		return err
	case p.legacy && !slices.Contains(p.config.Validation, "custom"):
		if len(old) > 0 {
			p.omit("output_validators", "%s does not say validation: custom", problemFile)
		}
		return nil
	case len(old) > 1:
		return fmt.Errorf("it has several output validators (%s), and an exercise has one checker", strings.Join(old, ", "))
	case len(old) == 1:
		name = "output_validators/" + old[0]
	}
	inner, err := p.list("output_validator")
	if err != nil {
		return err
	}
	if len(old) == 0 && len(inner) == 0 {
		if p.legacy || p.interactive {
			return errors.New("its output validator is missing")
		}
		return nil
	}
	if len(old) == 0 && len(inner) == 1 && p.isDir(name+"/"+inner[0]) {
		name += "/" + inner[0]
	}
	if err := p.checkLinks(name); err != nil {
		return err
	}
	files, err := p.readProgram(name)
	if err != nil {
		return err
	}
	checker := &exercises.Checker{
		Language: exercises.LanguageShell, Files: files.files(),
		TimeLimit: seconds(cmp.Or(p.config.Limits.ValidationTime, 60)), MemoryLimit: cmp.Or(p.config.Limits.ValidationMemory, usualMemory),
	}
	if files["run"] == "" && files["build"] == "" {
		if checker.Language, err = programLanguage(files); err != nil {
			return fmt.Errorf("%s cannot be run: %w", name, err)
		}
		checker.Main = entry(checker.Language, files)
	}
	p.checked = true
	p.checkerScores = slices.Contains(p.config.Validation, "score") || !p.legacy && p.scoring
	if p.interactive {
		p.e.Interactor = checker
	} else {
		p.e.Checker = checker
	}
	return nil
}

// checkLinks refuses a program's folder that lacks a file for want of what a link leads to.
func (p *problem) checkLinks(dir string) error {
	if !p.isDir(dir) {
		return nil
	}
	names, err := p.walk(dir)
	for _, name := range names {
		if _, err := fs.Stat(p.fsys, p.path(dir+"/"+name)); err != nil {
			return fmt.Errorf("%s/%s %s; put a copy there, or import a folder that holds both the link and its file", dir, name, describe(err))
		}
	}
	return err
}

var (
	partsRead = []string{problemFile, domjudgeFile, "data", "statement", "problem_statement", "submissions", "include", "output_validator", "output_validators", "attachments"}

	partsLeft = map[string]string{
		"input_validators": "Sparkler does not validate test data", "input_format_validators": "Sparkler does not validate test data",
		"answer_validators": "Sparkler does not validate test data", "generators": "only the tests that have been generated are taken",
		"graders": "groups are scored by the default grader's rules", "static_validator": "programs are judged only by what they do",
		"solution": "Sparkler has no place for an editorial",
	}
)

func (p *problem) omitTheRest() error {
	names, err := p.list(".")
	for _, name := range names {
		if !slices.Contains(partsRead, name) {
			p.omit(name, "%s", cmp.Or(partsLeft[name], "it plays no part in grading"))
		}
	}
	return err
}

// credit keeps what the package's licence may ask for.
func (p *problem) credit() {
	c := p.config
	var parts []string
	for heading, text := range map[string]string{
		"By ": cmp.Or(c.Author, names(&c.Credits, "authors", 0)), "From ": names(&c.Source, "", 0), "Licence: ": strings.TrimPrefix(c.License, "unknown"),
	} {
		if text = label(text); text != "" {
			parts = append(parts, heading+text+".")
		}
	}
	if slices.Sort(parts); len(parts) > 0 {
		p.describe("---\n\n" + strings.Join(parts, " "))
	}
}

var mailAddress = regexp.MustCompile(`\s*<[^>]*>`)

// names flattens a name, a list of them, or a map that has them under key or under "name".
func names(node *yaml.Node, key string, depth int) string {
	var found []string
	for i, item := range node.Content {
		if depth < 3 && (node.Kind == yaml.SequenceNode || i%2 == 1 && slices.Contains([]string{key, "name"}, node.Content[i-1].Value)) {
			found = append(found, names(item, key, depth+1))
		}
	}
	return cmp.Or(strings.Join(found, ", "), mailAddress.ReplaceAllString(node.Value, ""))
}

// translation returns the key of the wanted locale, or else of English, or else the first.
func (d *draft) translation(byLocale map[string]string) string {
	for _, locale := range slices.Concat([]string{d.options.Locale, "en"}, slices.Sorted(maps.Keys(byLocale))) {
		if _, ok := byLocale[locale]; ok {
			return locale
		}
	}
	return ""
}
