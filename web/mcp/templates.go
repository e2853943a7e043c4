package mcp

import (
	"context"
	"slices"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/template"
	"sparkler/vmm/recipe"
)

const (
	// buildWait is under the minute after which many clients give up on a call.
	buildWait   = 45 * time.Second
	maxBuildLog = 8 << 10
)

type namedTemplate struct {
	Name string `json:"name" jsonschema:"From list_templates or build_template."`
}

type buildRequest struct {
	Name       string   `json:"name" jsonschema:"Letters, digits, -, _ and a dot. A name of yours that exists gets a new version."`
	Pip        []string `json:"pip,omitempty" jsonschema:"Python packages, such as sympy or sympy==1.13."`
	Npm        []string `json:"npm,omitempty" jsonschema:"JavaScript packages, such as lodash or lodash@4."`
	Dockerfile string   `json:"dockerfile,omitempty" jsonschema:"Lines of FROM, RUN, ENV, WORKDIR and USER, which run before the packages are installed. Without FROM they add to the usual root."`
	NoCache    bool     `json:"no_cache,omitempty" jsonschema:"Run every step, even those whose results are cached."`
}

type templateInfo struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Usable      bool   `json:"usable" jsonschema:"Whether a sandbox can start from it now."`
	Version     int    `json:"version,omitempty" jsonschema:"The version that sandboxes get."`
}

type templateList struct {
	Templates []templateInfo `json:"templates"`
}

type buildReport struct {
	templateInfo
	Build   template.State `json:"build" jsonschema:"The latest build: queued, building, built or failed. For the first two, call get_template_build."`
	Failure string         `json:"failure,omitempty"`
	Log     string         `json:"log"`
}

func describeTemplate(t template.Template) templateInfo {
	info := templateInfo{Name: t.Name, Description: t.Description, Usable: t.Unusable() == nil}
	if b, ok := t.Current(); ok {
		info.Version, info.Description = b.Number, b.Design.String()
	}
	return info
}

func (s server) addTemplateTools() {
	addTool(s, "list_templates", "List templates", reads, "List what a sandbox can start from.",
		func(ctx context.Context, who caller, _ struct{}) (list templateList, err error) {
			all, err := s.Templates.List(ctx, template.OwnerOf(who.owner))
			for _, t := range all {
				list.Templates = append(list.Templates, describeTemplate(t))
			}
			return list, err
		})
	addTool(s, "build_template", "Build a template", runs,
		"Build a template, so that sandboxes start with packages or tools installed. Downloads work only from domains that the operator allows for builds. "+
			"It waits up to 45 seconds; a longer build goes on. A failed build is a normal result: read its log.", s.buildTemplate)
	addTool(s, "get_template_build", "Follow a template's build", reads, "Wait up to 45 seconds for the latest build of one of your templates, and return its state and log.",
		func(ctx context.Context, who caller, in namedTemplate) (buildReport, error) {
			t, err := s.Templates.Own(ctx, template.OwnerOf(who.owner), in.Name)
			if err != nil {
				return buildReport{}, err
			}
			return s.followBuild(ctx, t)
		})
	addTool(s, "delete_template", "Delete a template", destroys, "Delete one of your templates with all its versions. Sandboxes that started from it go on.",
		func(ctx context.Context, who caller, in namedTemplate) (done, error) {
			return done{true}, s.Templates.Delete(ctx, template.OwnerOf(who.owner), in.Name)
		})
}

func (s server) buildTemplate(ctx context.Context, who caller, in buildRequest) (none buildReport, err error) {
	design := template.Design{Python: in.Pip, JavaScript: in.Npm}
	switch design.Recipe, err = recipe.ParseDockerfile(in.Dockerfile); {
	case err != nil:
		return none, classroom.Errorf(classroom.Invalid, "The dockerfile cannot be used: %v.", err)
	case slices.ContainsFunc(design.Steps, func(step recipe.Step) bool { return step.Kind == recipe.Copy }):
		return none, classroom.Errorf(classroom.Invalid, "COPY has no files to take here. Write them with RUN.")
	case design.Image == "" && len(design.Steps)+len(in.Pip)+len(in.Npm) == 0:
		return none, classroom.Errorf(classroom.Invalid, "Say what to build, in pip, npm or dockerfile.")
	}
	t, err := s.Templates.Build(ctx, template.OwnerOf(who.owner), template.Request{Name: in.Name, Design: design, Update: true, Fresh: in.NoCache})
	if err != nil {
		return none, err
	}
	return s.followBuild(ctx, t)
}

func (s server) followBuild(ctx context.Context, t template.Template) (buildReport, error) {
	waiting, cancel := context.WithTimeout(ctx, buildWait)
	defer cancel()
	var log strings.Builder
	b, err := s.Templates.Follow(waiting, t, t.Builds[0].Number, &log)
	if err == nil {
		t, err = s.Templates.Get(ctx, t.Owner, t.ID)
	}
	return buildReport{describeTemplate(t), b.State, b.Failure, clip(log.String(), maxBuildLog)}, err
}
