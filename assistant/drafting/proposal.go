package drafting

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom/authoring"
	"sparkler/exercises"
	"sparkler/grader"
)

// maxTests is the most tests in a draft.
const maxTests = 30

// proposal is an exercise as the model writes it. It has no place for an expected output.
type proposal struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	Starter     string `json:"starter"`
	Solution    string `json:"solution"`
	Tests       []struct {
		Name   string `json:"name"`
		Input  input  `json:"input"`
		Call   string `json:"call"`
		Hidden bool   `json:"hidden"`
	} `json:"tests"`
	Hints []string `json:"hints"`
}

// input also takes a bare number, which models often write for one.
type input string

func (in *input) UnmarshalJSON(text []byte) error {
	var number json.Number
	if !bytes.HasPrefix(text, []byte(`"`)) && json.Unmarshal(text, &number) == nil {
		*in = input(number)
		return nil
	}
	if json.Unmarshal(text, (*string)(in)) != nil {
		return errors.New(`a test's "input" must be a string`)
	}
	return nil
}

// readProposal takes the first object of a reply, whatever words or fences are around it.
func readProposal(reply string) (p proposal, err error) {
	start := strings.IndexByte(reply, '{')
	if start < 0 {
		return p, errors.New("it holds no JSON object")
	}
	if err := json.NewDecoder(strings.NewReader(reply[start:])).Decode(&p); err != nil {
		return p, err
	}
	switch {
	case strings.TrimSpace(p.Title) == "" || strings.TrimSpace(p.Solution) == "":
		return p, errors.New(`it needs a "title" and a "solution"`)
	case len(p.Tests) > maxTests:
		return p, fmt.Errorf("it has more than %d tests", maxTests)
	}
	return p, nil
}

// over returns a document with the proposal's parts in place of its own.
func (p proposal) over(d authoring.Document) authoring.Document {
	main := exercises.MainFile(d.Language)
	d.Title, d.Description, d.Hints, d.Tests = p.Title, p.Description, append([]string{}, p.Hints...), []authoring.Test{}
	d.Starter, d.Solution = []exercises.File{{Name: main, Content: p.Starter}}, []exercises.File{{Name: main, Content: p.Solution}}
	for _, t := range p.Tests {
		test := authoring.Test{Name: t.Name, Input: string(t.Input), Hidden: t.Hidden}
		if t.Call != "" {
			test.Kind, test.Keys = "call", authoring.Keys{"call": t.Call}
		}
		d.Tests = append(d.Tests, test)
	}
	return d
}

// fill has the tests expect what the solution gave, and returns the faults that its runs showed.
func fill(tests []authoring.Test, outputs []grader.Output) (faults []string) {
	answers, crashes := map[string]bool{}, map[string]bool{}
	for i, o := range outputs {
		t := &tests[i]
		if o.Problem != "" {
			if said := strings.TrimSpace(o.Problem + "\n" + tail(o.Detail)); !crashes[said] {
				crashes[said], faults = true, append(faults, fmt.Sprintf("The solution fails on test %d, %.80q: %s", i+1, t.Name, said))
			}
			continue
		}
		t.ExpectedOutput = o.Text
		if c := o.Call; c != nil {
			t.Keys["returns"], t.Keys["raises"], t.Keys["leaves"] = c.Returns, c.Raises, c.Leaves
		}
		answers[fmt.Sprintf("%q", []string{o.Text, t.Keys["returns"], t.Keys["raises"], t.Keys["leaves"]})] = true
	}
	if len(faults) == 0 && len(tests) > 1 && len(answers) == 1 {
		faults = append(faults, fmt.Sprintf("The solution gives the same result in every test (it prints %.80q), so the tests tell nothing apart.", tests[0].ExpectedOutput))
	}
	return faults
}

// lacks returns what the check allows an exercise to be without, and a draft needs.
func (p proposal) lacks(tests []authoring.Test) (faults []string) {
	if strings.TrimSpace(p.Description) == "" {
		faults = append(faults, "There is no description.")
	}
	if len(p.Hints) == 0 {
		faults = append(faults, "There are no hints.")
	}
	if !slices.ContainsFunc(tests, func(t authoring.Test) bool { return t.Hidden }) || !slices.ContainsFunc(tests, func(t authoring.Test) bool { return !t.Hidden }) {
		faults = append(faults, "It needs at least one hidden test and one that is not hidden.")
	}
	return faults
}

// tail keeps the end of an error, which says the most.
func tail(text string) string {
	const most = 600
	if len(text) <= most {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-most:], "")
}
