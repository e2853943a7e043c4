package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"sparkler/exercises"
)

const maxTests = 1000

// dataConfig is a testdata.yaml, a test_group.yaml or a test's own file.
type dataConfig struct {
	OnReject      string `yaml:"on_reject"`
	Grading       string
	GraderFlags   words  `yaml:"grader_flags"`
	AcceptScore   string `yaml:"accept_score"`
	RejectScore   string `yaml:"reject_score"`
	Range         words
	ValidatorFlag words `yaml:"output_validator_flags"`

	ValidatorArgs words `yaml:"output_validator_args"`
	Args          words
	Hint          string
	FullFeedback  bool `yaml:"full_feedback"`

	// The rest is not inherited.
	MaxScore    string `yaml:"max_score"`
	Aggregation string `yaml:"score_aggregation"`
	RequirePass words  `yaml:"require_pass"`
	// Scoring is how the drafts wrote the same.
	Scoring struct{ Score, Aggregation string }
}

// dataGroup is a folder under data/ that is scored as one.
type dataGroup struct {
	name   string
	config dataConfig
	// tests are indexes into the exercise's.
	tests  []int
	groups []*dataGroup
}

func (p *problem) readDataConfig(inherited dataConfig, names ...string) (dataConfig, error) {
	c := inherited
	c.MaxScore, c.Aggregation, c.RequirePass, c.Scoring = "", "", nil, dataConfig{}.Scoring
	for _, name := range names {
		if err := p.readYAML(name, &c); err != nil {
			return c, err
		}
	}
	c.MaxScore, c.Aggregation = cmp.Or(c.MaxScore, c.Scoring.Score), cmp.Or(c.Aggregation, c.Scoring.Aggregation)
	return c, nil
}

// generatorsFile is where BAPCtools keeps the settings that it writes under data/ when it generates the tests.
const generatorsFile = "generators/generators.yaml"

// readGroupConfig reads the settings of a folder under data/, or of data/ itself.
func (p *problem) readGroupConfig(inherited dataConfig, dir string) (dataConfig, error) {
	names := []string{dir + "/testdata.yaml", dir + "/test_group.yaml"}
	c, err := p.readDataConfig(inherited, names...)
	if err != nil || slices.ContainsFunc(names, p.exists) {
		return c, err
	}
	node := &p.generators
	for _, folder := range strings.Split(dir, "/")[1:] {
		node = valueOf(valueOf(node, "data"), folder)
	}
	for _, name := range names {
		if settings := valueOf(node, path.Base(name)); settings.Kind == yaml.MappingNode {
			if err := settings.Decode(&c); err != nil {
				return c, fmt.Errorf("%s is not valid: %w", generatorsFile, err)
			}
		}
	}
	return c, nil
}

// valueOf returns an empty node unless mapping has the key.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if mapping.Kind == yaml.DocumentNode && len(mapping.Content) == 1 {
		mapping = mapping.Content[0]
	}
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return &yaml.Node{}
}

func (p *problem) readTests() error {
	if err := p.readYAML(generatorsFile, &p.generators); err != nil {
		p.omit("the settings in "+generatorsFile, "%s", err)
	}
	config, err := p.readGroupConfig(dataConfig{}, "data")
	if err != nil {
		return err
	}
	top := &dataGroup{config: config}
	names, err := p.list("data")
	if err != nil {
		return err
	}
	for _, name := range names {
		switch {
		case name == "sample" || name == "secret":
			if err := p.readFolder(top, name, config); err != nil {
				return err
			}
		case path.Ext(name) != ".yaml":
			p.omit("data/"+name, "only data/sample and data/secret hold tests")
		}
	}
	if len(p.e.Tests) == 0 {
		return errors.New("it has no test data" + p.adviceOnGenerators())
	}
	if !slices.ContainsFunc(top.groups, func(g *dataGroup) bool { return g.name == "secret" }) {
		p.omit("data/secret", "it has no tests, so only the samples are graded%s", p.adviceOnGenerators())
		p.scoring = false
	}
	// What all the tests share is said once.
	shared := p.e.Tests[0].Compare
	for i, t := range p.e.Tests {
		if slices.Equal(t.Compare.Args, shared.Args) {
			p.e.Tests[i].Compare = nil
		}
	}
	if shared.Rule != "" || len(shared.Args) > 0 {
		p.e.Compare = shared
	}
	return p.score(top)
}

func (p *problem) adviceOnGenerators() string {
	if p.exists("generators") || p.exists("data/generator.sh") {
		return "; run its generators first"
	}
	return ""
}

// readFolder adds the tests of data/name to parent, or to a new group in it.
func (p *problem) readFolder(parent *dataGroup, name string, inherited dataConfig) error {
	dir := "data/" + name
	config, err := p.readGroupConfig(inherited, dir)
	if err != nil {
		return err
	}
	group := parent
	if p.legacy || parent.name == "" || p.exists(dir+"/testdata.yaml") || p.exists(dir+"/test_group.yaml") {
		group = &dataGroup{name: name, config: config}
	}
	entries, err := p.list(dir)
	if err != nil {
		return err
	}
	// Tests go in the order of their names, without the suffix.
	slices.SortStableFunc(entries, func(a, b string) int { return cmp.Compare(strings.TrimSuffix(a, ".in"), strings.TrimSuffix(b, ".in")) })
	for _, entry := range entries {
		base := dir + "/" + strings.TrimSuffix(entry, path.Ext(entry))
		switch suffix := path.Ext(entry); {
		case strings.HasPrefix(entry, "-"), suffix == ".files":
		case p.isDir(dir + "/" + entry):
			err = p.readFolder(group, name+"/"+entry, config)
		case suffix == ".in":
			err = p.readTest(group, base, config)
		case suffix == ".ans" && !slices.Contains(entries, path.Base(base)+".in"):
			err = fmt.Errorf("its test data is incomplete: %s.in is missing", base)
		case suffix == ".interaction" && !slices.Contains(entries, path.Base(base)+".in"):
			p.describeSample(base, "", "")
		case !slices.Contains([]string{".ans", ".yaml", ".hint", ".interaction", ".statement", ".out"}, suffix):
			p.omit(dir+"/*"+suffix, "it plays no part in grading")
		}
		if err != nil {
			return err
		}
	}
	if group != parent && len(group.tests)+len(group.groups) > 0 {
		parent.groups = append(parent.groups, group)
	}
	return nil
}

func (p *problem) readTest(group *dataGroup, base string, config dataConfig) (err error) {
	if len(p.e.Tests) == maxTests {
		return fmt.Errorf("it has more than %d tests", maxTests)
	}
	if config, err = p.readDataConfig(config, base+".yaml"); err != nil {
		return err
	}
	sample := strings.HasPrefix(base, "data/sample/")
	t := exercises.Test{Name: strings.TrimPrefix(base, "data/"), Points: 1, Args: config.Args, Message: config.Hint, Hidden: !sample && !config.FullFeedback}
	if t.Input, err = p.readText(base+".in", maxTestBytes); err != nil {
		return err
	}
	if !p.exists(base+".ans") && !p.interactive {
		return fmt.Errorf("its test data is incomplete: %s.ans is missing%s", base, p.adviceOnGenerators())
	}
	if t.ExpectedOutput, err = p.readText(base+".ans", maxTestBytes); err != nil && p.exists(base+".ans") {
		return err
	}
	if hint, err := p.readText(base+".hint", maxHintBytes); err == nil {
		t.Message = hint
	}
	t.Message = strings.TrimSpace(t.Message)
	if p.isDir(base + ".files") {
		files, err := p.draft.readProgram(base + ".files")
		if err != nil {
			return err
		}
		t.Files = files.files()
	}
	t.Compare = &exercises.Compare{}
	for _, flag := range slices.Concat(p.config.ValidatorFlags, config.ValidatorFlag, config.ValidatorArgs) {
		t.Compare.Args = append(t.Compare.Args, p.expand(flag))
	}
	if !p.checked {
		t.Compare.Rule = exercises.RuleICPC
	}
	if sample {
		p.describeSample(base, t.Input, t.ExpectedOutput)
	}
	group.tests = append(group.tests, len(p.e.Tests))
	p.addTest(t)
	return nil
}

// finite reads a score, and returns NaN for "inf", "unbounded" and the like.
func finite(text string, fallback float64) float64 {
	if text == "" {
		return fallback
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil && n >= 0 && !math.IsInf(n, 0) {
		return n
	}
	return math.NaN()
}
