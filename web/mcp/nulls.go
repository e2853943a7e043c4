package mcp

import (
	"context"
	"encoding/json"
	"maps"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// dropNulls takes an argument that is null for one that is left out, as many models mean it. The schemas would refuse it.
func dropNulls(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		var arguments map[string]json.RawMessage
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil && json.Unmarshal(call.Params.Arguments, &arguments) == nil {
			sent := len(arguments)
			maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
			if len(arguments) < sent {
				call.Params.Arguments, _ = json.Marshal(arguments) // Each was JSON.
			}
		}
		return next(ctx, method, request)
	}
}
