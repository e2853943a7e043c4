package assistant

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"sparkler/classroom"
	"sparkler/classroom/trace"
)

// The limits of tool calls.
const (
	// MaxCalls is for one run.
	MaxCalls     = 1000
	MaxArguments = 256 << 10
	MaxResult    = 4 << 20
)

// validator is nil for a schema with references, since those can run in a circle that ends the process.
func (t Tool) validator() (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(t.schema(), &schema); err != nil {
		return nil, err
	}
	if schema.Type != "object" {
		return nil, errors.New(`its "type" must be "object"`)
	}
	plain, err := json.Marshal(schema) // with no escapes in its keys
	if err != nil || bytes.Contains(plain, []byte(`"$ref"`)) || bytes.Contains(plain, []byte(`"$dynamicRef"`)) {
		return nil, err
	}
	schema.Schema = "" // A draft that the library does not know would fail every call.
	return schema.Resolve(nil)
}

// callTool is the one way to a tool. Its error may be told to the code and the model.
func (t *Task) callTool(ctx context.Context, kit Kit, name string, arguments json.RawMessage) (result json.RawMessage, err error) {
	began := time.Now()
	defer func() {
		// No request's goroutine is above this one, so a panic would end the server.
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if classroom.CodeOf(err) == classroom.Internal && ctx.Err() == nil {
			t.assistant.config.Log.ErrorContext(ctx, "a tool failed", "tool", name, "error", err)
		}
		t.Record(trace.Tool, name, string(arguments), string(result), began, err)
	}()
	at := slices.IndexFunc(kit.Tools, func(tool Tool) bool { return tool.Name == name })
	if at < 0 {
		return nil, invalidf("There is no tool named %.80q. %s", name, kit.toolNames())
	}
	tool := kit.Tools[at]
	checked, err := tool.checkArguments(arguments)
	if err != nil {
		return nil, err
	}
	if tool.NeedsApproval {
		err := t.approve(ctx, kit, name, checked)
		if began = time.Now(); err != nil {
			return nil, err
		}
	}
	value, err := tool.Call(ctx, checked)
	if err == nil {
		result, err = json.Marshal(value)
	}
	if len(result) > MaxResult {
		return nil, tooLargef("The result of %s is over the limit of %d MB.", name, MaxResult>>20)
	}
	return result, err
}

func (k Kit) toolNames() string {
	if len(k.Tools) == 0 {
		return "There are none."
	}
	names := make([]string, len(k.Tools))
	for i, tool := range k.Tools {
		names[i] = tool.Name
	}
	return "There are: " + strings.Join(names, ", ") + "."
}

// checkArguments writes them anew, so that a key given twice cannot show the approver one value and the tool another.
func (t Tool) checkArguments(arguments json.RawMessage) (json.RawMessage, error) {
	var loose, exact map[string]any
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	if json.Unmarshal(arguments, &loose) != nil || decoder.Decode(&exact) != nil || exact == nil {
		return nil, invalidf("The arguments of %s must be a JSON object.", t.Name)
	}
	validator, err := t.validator()
	if validator != nil {
		err = validator.Validate(loose)
	}
	if err != nil {
		return nil, invalidf("The arguments do not fit %s: %.300s", t.Name, strings.TrimPrefix(err.Error(), "validating root: "))
	}
	var written bytes.Buffer
	encoder := json.NewEncoder(&written)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(exact)
	return bytes.TrimSpace(written.Bytes()), err
}

func (t *Task) approve(ctx context.Context, kit Kit, name string, arguments json.RawMessage) error {
	began, approved := time.Now(), false
	var err error
	if kit.Approve != nil {
		approved, err = kit.Approve(ctx, name, arguments)
	}
	if approved && err == nil {
		t.Record(trace.Approval, name, string(arguments), "approved", began, nil)
		return nil
	}
	t.Record(trace.Approval, name, string(arguments), "refused", began, err)
	return classroom.Errorf(classroom.Forbidden, "The call of %s was not approved, and did not happen. Do not try it again.", name)
}
