package authoring

import "sparkler/exercises"

// documentFormat is that of a Document which holds every kind of test. One that was kept before has 0.
const documentFormat = 1

// Document is an exercise as it is typed in the editor. It need not be valid, and
// its numbers are text, so that nothing typed is lost.
type Document struct {
	Format int `json:"format"`
	// Base is the number of the newest version that its author knows of.
	Base int64 `json:"base"`
	// Origin is the number of the version that holds its stored attachments.
	Origin int64 `json:"origin"`

	ID          string `json:"id"`
	Title       string `json:"title"`
	Language    string `json:"language"`
	Description string `json:"description"`
	// Settings holds the values of settingKeys, and the house rules. An empty one takes its default.
	Settings Keys             `json:"settings"`
	Starter  []exercises.File `json:"starter"`
	ReadOnly []string         `json:"read_only,omitempty"`
	Solution []exercises.File `json:"solution"`
	Tests    []Test           `json:"tests"`
	Hints    []string         `json:"hints"`
	Data     []Attachment     `json:"data"`
	Images   []Attachment     `json:"images"`

	// ByHand says that the exercise has no tests, whatever is typed for them, and that staff mark it.
	ByHand bool `json:"by_hand,omitempty"`
	// Compare is nil for the default.
	Compare    Keys             `json:"compare,omitzero"`
	Checker    *Program         `json:"checker,omitempty"`
	Interactor *Program         `json:"interactor,omitempty"`
	Groups     []Group          `json:"groups"`
	Support    []exercises.File `json:"support"`
	Wrong      []Program        `json:"wrong"`
	// UnitFiles count only while there is a unit test.
	UnitFiles []exercises.File `json:"unit_files"`
	// CasesStale is the editor's note that UnitFiles have changed since their cases were found.
	CasesStale bool `json:"cases_stale,omitempty"`
}

// settingKeys are the format's keys that have no field of their own in a Document.
var settingKeys = []string{
	"main", "passing_score", "prompts", "time_limit", "run_time_limit",
	"memory_limit", "disk_limit", "output_limit", "source_limit", "process_limit", "stack_limit", "optimize", "template",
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
		Format: documentFormat, Base: base, Origin: origin, ID: e.ID, Title: e.Title, Language: e.Language, Description: e.Description,
		Starter: e.Starter, ReadOnly: e.ReadOnly, Solution: append([]exercises.File{}, e.Solution...), Hints: append([]string{}, e.Hints...),
		Data: stored(e.Data), Images: stored(e.Images),
		Settings: Keys{
			"prompts": string(e.Prompts), "passing_score": number(e.PassingScore), "template": e.Template,
			"time_limit": seconds(e.TimeLimit), "run_time_limit": seconds(e.RunTimeLimit),
			"memory_limit": amount(e.MemoryLimit), "disk_limit": amount(e.DiskLimit), "output_limit": amount(e.OutputLimit),
			"source_limit": amount(e.SourceLimit), "process_limit": amount(e.ProcessLimit),
		},
		Tests: []Test{}, ByHand: len(e.Tests) == 0,
	}
	if e.Main != exercises.MainFile(e.Language) {
		d.Settings["main"] = e.Main
	}
	d.setJudging(e)
	d.setRules(e.Rules)
	if len(d.Solution) == 0 {
		d.Solution = []exercises.File{{Name: e.Main}}
	}
	for _, t := range e.Tests {
		d.Tests = append(d.Tests, testOf(t))
	}
	return d
}

func stored(files []exercises.DataFile) []Attachment {
	list := make([]Attachment, len(files))
	for i, f := range files {
		list[i] = Attachment{Name: f.Name, Size: len(f.Content), Stored: true}
	}
	return list
}
