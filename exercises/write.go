package exercises

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// maxInlineTestBytes keeps the manifest of the most tests under its own limit.
const maxInlineTestBytes = 200

// Files returns the exercise as a folder, by slash-separated name. For a loaded
// exercise, LoadFS reads the same exercise back from them.
func (e *Exercise) Files() map[string][]byte {
	files := map[string][]byte{}
	if e.Description != "" {
		files[readmeFile] = []byte(e.Description)
	}
	for _, f := range e.Starter {
		files[starterDir+"/"+f.Name] = []byte(f.Content)
	}
	for _, f := range e.Solution {
		files[solutionDir+"/"+f.Name] = []byte(f.Content)
	}
	for _, f := range e.Data {
		files[dataDir+"/"+f.Name] = bytes.Clone(f.Content)
	}
	for _, f := range e.Images {
		files[imagesDir+"/"+f.Name] = bytes.Clone(f.Content)
	}

	m := manifestWriter{files: files, pairs: map[[2]string]string{}}
	m.settings(e)
	m.judging(e)
	m.folder(testsDir, e.UnitFiles)
	if len(e.Tests)+len(e.UnitFiles) == 0 {
		m.text("test_cases", noTests)
	} else {
		m.WriteString("test_cases:\n")
	}
	for i, t := range e.Tests {
		m.text("  - name", t.Name)
		stem := ""
		if t.Call != nil || t.Unit != nil || t.Cell != nil {
			m.call(t)
			m.unit(t)
			m.cell(t)
		} else if t.IsGenerated() {
			m.generator(t.Generator)
		} else if t.size() > maxInlineTestBytes && survivesAsFile(t.Input) && survivesAsFile(t.ExpectedOutput) {
			name := m.pairName(t, i+1)
			stem = testsDir + "/" + name
			files[stem+inputSuffix] = []byte(t.Input)
			files[stem+outputSuffix] = []byte(t.ExpectedOutput)
			m.text("    file", name)
		} else {
			m.text("    input", t.Input)
			m.text("    expected_output", t.ExpectedOutput)
		}
		m.number("    points", t.Points, defaultPoints)
		if t.Hidden {
			m.WriteString("    hidden: true\n")
		}
		m.further(t, stem)
	}
	files[manifestFile] = m.Bytes()
	return files
}

// Digest identifies the exercise's content, as 64 hex digits. It does not depend
// on how the exercise was written down: folder or file, order of keys, comments,
// encoding or line ends.
func (e *Exercise) Digest() string {
	hash := sha256.New()
	// Empty fields are left out of the JSON, so a new key in the format changes
	// no digest of an exercise that does not use it.
	if err := json.NewEncoder(hash).Encode(e); err != nil {
		// Only a number that no file can give, such as NaN, fails to encode.
		_, _ = fmt.Fprintf(hash, "%#v", *e)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func survivesAsFile(text string) bool {
	read, err := DecodeText([]byte(text))
	return err == nil && read == text
}

// manifestWriter writes the small part of YAML that a manifest needs, in the
// same bytes from one release to the next.
type manifestWriter struct {
	bytes.Buffer
	// files takes what the manifest refers to.
	files map[string][]byte
	pairs map[[2]string]string
}

func (m *manifestWriter) settings(e *Exercise) {
	m.text("id", e.ID)
	m.text("title", e.Title)
	m.text("language", e.Language)
	if e.Template != "" {
		m.text("template", e.Template)
	}
	if e.Main != "" && e.Main != MainFile(e.Language) {
		m.text("main", e.Main)
	}
	m.readOnly(e.ReadOnly)
	m.number("passing_score", e.PassingScore, defaultPassingScore)
	m.number("time_limit", float64(e.TimeLimit.Milliseconds())/1000, 0)
	m.number("run_time_limit", float64(e.RunTimeLimit.Milliseconds())/1000, 0)
	m.number("memory_limit", float64(e.MemoryLimit), 0)
	m.number("disk_limit", float64(e.DiskLimit), 0)
	m.number("output_limit", float64(e.OutputLimit), 0)
	m.number("source_limit", float64(e.SourceLimit), 0)
	m.number("process_limit", float64(e.ProcessLimit), 0)
	if e.Prompts != "" && e.Prompts != PromptsOptional {
		m.text("prompts", string(e.Prompts))
	}
	m.rules(e.Rules)
	if len(e.Hints) > 0 {
		m.WriteString("hints:\n")
	}
	for _, hint := range e.Hints {
		m.WriteString("  - " + yamlText(hint) + "\n")
	}
}

func (m *manifestWriter) text(key, value string) {
	m.WriteString(key + ": " + yamlText(value) + "\n")
}

func (m *manifestWriter) number(key string, value, fallback float64) {
	if value != fallback {
		m.WriteString(key + ": " + formatNumber(value) + "\n")
	}
}

var (
	plainText = regexp.MustCompile(`^[A-Za-z][\w./-]*( [\w./-]+)*$`)
	// Other tools that read the file would not take these words as text.
	yamlKeyword = regexp.MustCompile(`^(true|false|yes|no|on|off|y|n|null)$`)
)

func yamlText(text string) string {
	if plainText.MatchString(text) && !yamlKeyword.MatchString(strings.ToLower(text)) {
		return text
	}
	// Every escape that Go writes for valid UTF-8 means the same in YAML.
	return strconv.Quote(text)
}
