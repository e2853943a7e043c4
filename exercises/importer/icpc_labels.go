package importer

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"sparkler/exercises"
)

const submissionsFile = "submissions/submissions.yaml"

// expectation is an entry of submissions.yaml, or a folder's default.
type expectation struct {
	Permitted, Required words
	Score               words
	Entrypoint          string
	Model               bool                 `yaml:"model_solution"`
	ForTimeLimit        string               `yaml:"use_for_time_limit"`
	Rest                map[string]yaml.Node `yaml:",inline"`
}

var (
	anyVerdict = words{"AC", "WA", "TLE", "RTE"}

	// A judge has no verdict of its own for memory or output. It calls a program that prints
	// without end too slow, where Sparkler says that it printed too much.
	verdicts = map[string][]string{
		"AC": {"passed"}, "WA": {"wrong_answer", "output_limit"}, "TLE": {"time_limit", "output_limit"}, "RTE": {"runtime_error", "memory_limit", "output_limit"},
	}

	folderExpectations = map[string]expectation{
		"accepted":            {Permitted: words{"AC"}},
		"rejected":            {Required: words{"WA", "TLE", "RTE"}},
		"wrong_answer":        {Permitted: words{"AC", "WA"}, Required: words{"WA"}},
		"time_limit_exceeded": {Permitted: words{"AC", "TLE"}, Required: words{"TLE"}},
		"run_time_error":      {Permitted: words{"AC", "RTE"}, Required: words{"RTE"}},
		"brute_force":         {Permitted: words{"AC", "TLE", "RTE"}, Required: words{"TLE", "RTE"}},
		"partially_accepted":  {},
	}
	legacyExpectations = map[string]expectation{
		"time_limit_exceeded": {Permitted: words{"AC", "WA", "TLE"}, Required: words{"TLE"}},
		"run_time_error":      {Required: words{"RTE"}},
	}
)

// expectation joins all that the package says of the submission at name, under submissions/.
func (p *problem) expectation(name string, rules map[string]expectation) expectation {
	folder, _, _ := strings.Cut(name, "/")
	joined := folderExpectations[folder]
	if old, ok := legacyExpectations[folder]; ok && p.legacy {
		joined = old
	}
	if own := rules[folder]; own.Permitted != nil {
		joined.Permitted = own.Permitted
	}
	if joined.Permitted == nil {
		joined.Permitted = anyVerdict
	}
	for _, glob := range slices.Sorted(maps.Keys(rules)) {
		if !matchesGlob(glob, name) {
			continue
		}
		rule := rules[glob]
		if rule.Permitted != nil {
			joined.Permitted = slices.DeleteFunc(slices.Clone(joined.Permitted), func(v string) bool { return !slices.Contains(rule.Permitted, v) })
		}
		if rule.Required != nil {
			joined.Required = rule.Required
		}
		if rule.Score != nil {
			joined.Score = rule.Score
		}
		if rule.Entrypoint != "" {
			joined.Entrypoint = rule.Entrypoint
		}
		if rule.ForTimeLimit != "" {
			joined.ForTimeLimit = rule.ForTimeLimit
		}
		joined.Model = joined.Model || rule.Model
		for _, key := range slices.Sorted(maps.Keys(rule.Rest)) {
			if key != "authors" && key != "language" {
				p.omit(glob+": "+key+" in "+submissionsFile, "a label speaks of verdicts and the score over all tests")
			}
		}
	}
	return joined
}

var (
	expectedResults = regexp.MustCompile(`(?i)@EXPECTED_RESULTS@: *([\w, -]+)`)
	domjudgeResults = map[string]string{
		"CORRECT": "AC", "ACCEPTED": "AC", "WRONG_ANSWER": "WA", "NO_OUTPUT": "WA", "OUTPUT_LIMIT": "WA",
		"TIMELIMIT": "TLE", "TIME_LIMIT_EXCEEDED": "TLE", "RUN_ERROR": "RTE", "RUN_TIME_ERROR": "RTE",
	}
)

// orAsTagged prefers DOMjudge's comment, which lists the results that a submission may end with.
func (want expectation) orAsTagged(files fileSet) expectation {
	var results words
	for _, name := range files.names() {
		if m := expectedResults.FindStringSubmatch(files[name]); m != nil {
			for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", "-", "_").Replace(strings.ToUpper(m[1]))) {
				if result := domjudgeResults[word]; result != "" && !slices.Contains(results, result) {
					results = append(results, result)
				}
			}
		}
	}
	switch {
	case slices.Equal(results, words{"AC"}):
		want.Permitted, want.Required = results, nil
	case len(results) > 0:
		want.Permitted, want.Required = anyVerdict, results
	}
	return want
}

// matchesGlob reports whether a pattern with * and {a,b} matches the name or a folder above it.
func matchesGlob(glob, name string) bool {
	pattern := strings.NewReplacer(`\*`, `[^/]*`, `\{`, `(`, `\}`, `)`, `,`, `|`, ` `, ``).Replace(regexp.QuoteMeta(glob))
	matched, _ := regexp.MatchString(`^(`+pattern+`)(/|$)`, name) // Braces that do not pair match nothing.
	return matched
}

// label says the same in Sparkler's verdicts.
func (p *problem) label(name string, want expectation, l *exercises.Labelled) error {
	spell := func(short words) (long []string) {
		for _, v := range short {
			long = append(long, verdicts[v]...)
		}
		slices.Sort(long)
		return slices.Compact(long)
	}
	if len(want.Score) > 0 {
		most := p.mostPoints()
		least, greatest := finite(want.Score[0], 0)/most*100, finite(want.Score[len(want.Score)-1], 0)/most*100
		if least <= greatest && least <= 100 {
			const rounding = 0.01
			l.Score = &exercises.ScoreRange{Min: max(least-rounding, 0), Max: min(greatest+rounding, 100)}
		}
	}
	mayPass := want.Required == nil || slices.Contains(want.Required, "AC")
	switch {
	case strings.HasPrefix(name, "partially_accepted/") && l.Score == nil:
		l.Score, l.Allow = &exercises.ScoreRange{Min: 0, Max: 99.99}, spell(anyVerdict)
	case slices.Equal(want.Permitted, words{"AC"}):
		// Where the checker scores, to be accepted is not to be the best.
		if l.Expect = []string{exercises.Accepted}; l.Score == nil && p.checkerScores {
			l.Score = &exercises.ScoreRange{Min: 0, Max: 100}
		}
		return nil
	case mayPass && l.Score == nil:
		return errors.New("its label allows it both to pass and to fail")
	}
	if !mayPass {
		l.Expect = spell(want.Required)
	}
	if len(want.Permitted) < len(anyVerdict) && len(l.Expect) > 0 {
		l.Allow = spell(want.Permitted)
	}
	return nil
}

// mostPoints is the full score, in the package's own units.
func (p *problem) mostPoints() float64 {
	var secret dataConfig
	_ = p.readYAML("data/secret/test_group.yaml", &secret) // It has been read once already.
	return finite(secret.MaxScore, 100)
}
