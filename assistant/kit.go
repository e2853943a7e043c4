package assistant

import (
	"context"
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// The limits of a Kit. Those on files hold for inputs and for artefacts.
const (
	MaxTools = 64
	// MaxToolText bounds a tool's description and schema together.
	MaxToolText = 8 << 10
	MaxFiles    = 100
	MaxBytes    = 16 << 20
	maxFileName = 200
)

var toolName = regexp.MustCompile(`^[A-Za-z_][\w-]{0,63}$`)

// Tool is something on the host that code calls with call_tool.
type Tool struct {
	Name, Description string
	// Parameters is the JSON Schema of its arguments, which are an object. It may be empty.
	Parameters json.RawMessage
	// NeedsApproval has each call wait for Kit.Approve.
	NeedsApproval bool
	// Call may run several times at once, and must end with ctx. Its result is sent as JSON.
	// Of an error, the code learns only a classroom.Error's message.
	Call func(ctx context.Context, arguments json.RawMessage) (any, error)
}

func (t Tool) schema() json.RawMessage {
	if len(t.Parameters) == 0 || string(t.Parameters) == "null" {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t.Parameters
}

// File is an input or an artefact.
type File struct {
	// Name is relative to /input or /output.
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// Kit is all that code can reach beyond its sandbox.
type Kit struct {
	Tools  []Tool
	Inputs []File
	// Approve asks a person about one call, and must end with ctx. Nil refuses every call.
	Approve func(ctx context.Context, tool string, arguments json.RawMessage) (bool, error)
	// Offline keeps the code from the network, whatever the operator allows.
	Offline bool
}

// Check refuses a kit that is malformed or too large.
func (k Kit) Check() error {
	if len(k.Tools) > MaxTools {
		return tooLargef("There are more than %d tools.", MaxTools)
	}
	seen := map[string]bool{executeCode.Name: true}
	for _, tool := range k.Tools {
		switch {
		case !toolName.MatchString(tool.Name):
			return invalidf("The tool name %.80q must be up to 64 letters, digits, _ and -, and not begin with a digit.", tool.Name)
		case seen[tool.Name]:
			return invalidf("The tool name %s is taken.", tool.Name)
		case len(tool.Description)+len(tool.Parameters) > MaxToolText:
			return tooLargef("The description and parameters of %s are over the limit of %d KB.", tool.Name, MaxToolText>>10)
		}
		if _, err := tool.validator(); err != nil {
			return invalidf("The parameters of %s are not the JSON Schema of an object: %v.", tool.Name, err)
		}
		seen[tool.Name] = true
	}
	return checkInputs(k.Inputs)
}

func checkInputs(inputs []File) error {
	size, isFile := 0, map[string]bool{}
	for _, f := range inputs {
		if size += len(f.Data); size > MaxBytes || len(inputs) > MaxFiles {
			return tooLargef("The inputs are over the limit of %d files and %d MB.", MaxFiles, MaxBytes>>20)
		}
		if !isFileName(f.Name) {
			return invalidf("The input name %.80q must be a relative path of up to %d bytes, with no “..”.", f.Name, maxFileName)
		}
		for name := f.Name; name != "."; name = path.Dir(name) {
			if file, seen := isFile[name]; file || seen && name == f.Name {
				return invalidf("Two inputs have the name %q.", name)
			}
			isFile[name] = name == f.Name
		}
	}
	return nil
}

func isFileName(name string) bool {
	return fs.ValidPath(name) && name != "." && len(name) <= maxFileName && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == 0x7f || r == '\\' })
}
