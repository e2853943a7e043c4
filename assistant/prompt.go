package assistant

import (
	"bytes"
	_ "embed" // for the prompts
	"encoding/json"
	"fmt"
	"strings"
	"text/template"

	"sparkler/classroom/trace"
)

// maxReport is how many bytes of each of a run's streams the model is shown.
const maxReport = 8 << 10

var (
	//go:embed prompts/system.txt
	systemText string
	//go:embed prompts/reminder.txt
	reminder string
	//go:embed prompts/execute_code.json
	executeSchema []byte

	executeCode = Tool{Name: "execute_code", Description: "Run a program in a sandbox, and get what it printed.", Parameters: executeSchema}

	systemPrompt = template.Must(template.New("system").Funcs(template.FuncMap{"compact": func(schema json.RawMessage) (string, error) {
		var out bytes.Buffer
		err := json.Compact(&out, schema)
		return out.String(), err
	}}).Parse(systemText))
)

func (q Question) system(blocks, online bool) (string, error) {
	var text strings.Builder
	err := systemPrompt.Execute(&text, struct {
		Question
		Blocks, Online bool
	}{q, blocks, online})
	return strings.TrimSpace(text.String()), err
}

// report is what the model is told of a run.
func (r Run) report() string {
	var text strings.Builder
	if r.Stdout != "" {
		text.WriteString(Quote("Output", trace.Clip(r.Stdout, maxReport)))
	}
	if r.Stderr != "" {
		text.WriteString(Quote("Errors", trace.Clip(r.Stderr, maxReport)))
	}
	for _, f := range r.Artefacts {
		fmt.Fprintf(&text, "Saved %q, %d bytes.\n", "/output/"+f.Name, len(f.Data))
	}
	switch {
	case !r.Success:
		text.WriteString(r.Ending() + "\n")
	case text.Len() == 0:
		text.WriteString("The code printed nothing. Run it again, and print the result.\n")
	}
	return strings.TrimSpace(text.String() + r.Skipped)
}
