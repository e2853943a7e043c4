package mcp

import (
	"context"

	"sparkler/classroom/sandbox"
)

type templateInfo struct {
	Name string `json:"name"`
}

type templateList struct {
	Templates []templateInfo `json:"templates"`
}

func (s server) addTemplateTools() {
	addTool(s, "list_templates", "List templates", reads, "List what a sandbox can start from.",
		func(context.Context, caller, struct{}) (list templateList, err error) {
			for _, t := range sandbox.Ready {
				list.Templates = append(list.Templates, templateInfo{t.Name})
			}
			return list, nil
		})
}
