package authoring

import (
	"strconv"

	"sparkler/exercises"
)

// Document is an exercise as it is typed in the editor. It need not be valid, and
// its numbers are text, so that nothing typed is lost.
type Document struct {
	// Base is the number of the newest version that its author knows of.
	Base int64 `json:"base"`
	// Origin is the number of the version that holds its stored attachments.
	Origin int64 `json:"origin"`

	ID          string `json:"id"`
	Title       string `json:"title"`
	Language    string `json:"language"`
	Description string `json:"description"`
	// Settings holds the values of settingKeys, and the house rules. An empty one takes its default.
	Settings map[string]string `json:"settings"`
	Starter  []exercises.File  `json:"starter"`
	ReadOnly []string          `json:"read_only,omitempty"`
	Solution []exercises.File  `json:"solution"`
	Tests    []Test            `json:"tests"`
	Hints    []string          `json:"hints"`
	Data     []Attachment      `json:"data"`
	Images   []Attachment      `json:"images"`
}

// settingKeys are the format's keys that have no field of their own in a Document.
var settingKeys = []string{
	"main", "passing_score", "prompts", "time_limit", "run_time_limit",
	"memory_limit", "disk_limit", "output_limit", "source_limit", "process_limit",
}

// Test is a test as it is typed.
type Test struct {
	Name           string `json:"name"`
	Input          string `json:"input"`
	ExpectedOutput string `json:"expected_output"`
	Points         string `json:"points"`
	Hidden         bool   `json:"hidden"`
	// Rest is what the editor cannot show of the test, and sends back as it came.
	Rest *exercises.Test `json:"rest,omitempty"`
}

// Attachment is a data file or an image. Its bytes travel only until a version holds them.
type Attachment struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	// Stored says that the bytes are those of the same name in the document's Origin.
	Stored  bool   `json:"stored,omitempty"`
	Content []byte `json:"content,omitempty"`
}

// documentOf has no nil list, so that its JSON has no null.
func documentOf(e *exercises.Exercise, origin, base int64) Document {
	d := Document{
		Base: base, Origin: origin, ID: e.ID, Title: e.Title, Language: e.Language, Description: e.Description,
		Starter: e.Starter, ReadOnly: e.ReadOnly, Solution: append([]exercises.File{}, e.Solution...), Hints: append([]string{}, e.Hints...),
		Data: stored(e.Data), Images: stored(e.Images),
		Settings: map[string]string{"prompts": string(e.Prompts), "passing_score": number(e.PassingScore)},
	}
	if e.Main != exercises.MainFile(e.Language) {
		d.Settings["main"] = e.Main
	}
	for key, limit := range map[string]float64{
		"time_limit": float64(e.TimeLimit.Milliseconds()) / 1000, "run_time_limit": float64(e.RunTimeLimit.Milliseconds()) / 1000,
		"memory_limit": float64(e.MemoryLimit), "disk_limit": float64(e.DiskLimit), "output_limit": float64(e.OutputLimit),
		"source_limit": float64(e.SourceLimit), "process_limit": float64(e.ProcessLimit),
	} {
		if limit != 0 {
			d.Settings[key] = number(limit)
		}
	}
	d.setRules(e.Rules)
	if len(d.Solution) == 0 {
		d.Solution = []exercises.File{{Name: e.Main}}
	}
	for _, t := range e.Tests {
		d.Tests = append(d.Tests, Test{Name: t.Name, Input: t.Input, ExpectedOutput: t.ExpectedOutput, Points: number(t.Points), Hidden: t.Hidden, Rest: restOf(t)})
	}
	return d
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func stored(files []exercises.DataFile) []Attachment {
	list := make([]Attachment, len(files))
	for i, f := range files {
		list[i] = Attachment{Name: f.Name, Size: len(f.Content), Stored: true}
	}
	return list
}
