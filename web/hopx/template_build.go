package hopx

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/sandbox"
	"sparkler/classroom/template"
	"sparkler/vmm"
	"sparkler/vmm/recipe"
)

const (
	uploadPath      = "/v1/templates/files/upload"
	maxTransferTime = 15 * time.Minute
)

// buildStep is a step as either SDK words it.
type buildStep struct {
	Type  string   `json:"type"`
	Args  []string `json:"args"`
	Key   string   `json:"key"`
	Value string   `json:"value"`
	Path  string   `json:"path"`
	Files string   `json:"filesHash"`
	Fresh bool     `json:"skipCache"`
}

type readyCheck struct {
	Type    string  `json:"type"`
	Timeout float64 `json:"timeout"`
	Port    int     `json:"port"`
	URL     string  `json:"url"`
	Path    string  `json:"path"`
	Process string  `json:"processName"`
	Name    string  `json:"name"`
	Command string  `json:"command"`
}

func (r readyCheck) after(command string) sandbox.Launch {
	target := cmp.Or(r.URL, r.Path, r.Process, r.Name, r.Command)
	if r.Type == "port" {
		target = strconv.Itoa(r.Port)
	}
	return sandbox.Launch{Command: command, Until: r.Type, Target: target, Wait: seconds(r.Timeout / 1000)}
}

func (s server) build(ctx context.Context, c echo.Context, owner template.Owner) error {
	var r struct {
		Name   string      `json:"name"`
		Image  string      `json:"from_image"`
		Steps  []buildStep `json:"steps"`
		Start  string      `json:"startCmd"`
		Ready  readyCheck  `json:"readyCmd"`
		Memory int32       `json:"memory"`
		Disk   float32     `json:"diskGB"`
		Fresh  bool        `json:"skipCache"`
		Update bool        `json:"update"`
		Login  struct {
			User     string `json:"username"`
			Password string `json:"password"`
		} `json:"registry_credentials"`
	}
	if err := readJSON(c, &r); err != nil {
		return err
	}
	if r.Name == "" {
		return missing("name")
	}
	// The SDKs ask for 10 GB unless they are told otherwise, so too much is cut and not refused.
	design := template.Design{
		Memory: min(int64(r.Memory)*vmm.MB, sandbox.MaxMemory), Disk: min(int64(max(min(r.Disk, 1e6), -1)*1024)*vmm.MB, sandbox.MaxDisk),
		Launch: r.Ready.after(r.Start),
	}
	if design.Login = recipe.Login(r.Login); r.Image != recipe.OwnRoot {
		design.Image = r.Image
	}
	for _, given := range r.Steps {
		step, err := s.stepOf(owner, given)
		if err != nil {
			return err
		}
		design.Steps = append(design.Steps, step)
	}
	t, err := s.Templates.Build(ctx, owner, template.Request{Name: r.Name, Design: design, Update: r.Update, Fresh: r.Fresh})
	if err != nil {
		return err
	}
	id := buildID(t, t.Builds[0])
	return c.JSON(http.StatusCreated, object{"build_id": id, "template_id": t.ID, "status": "building", "logs_url": origin(c) + "/v1/templates/build/" + id + "/logs"})
}

func (s server) stepOf(owner template.Owner, given buildStep) (step recipe.Step, err error) {
	step = recipe.Step{Kind: recipe.Kind(strings.ToUpper(given.Type)), Args: given.Args, Fresh: given.Fresh}
	switch {
	case step.Kind == recipe.Env && given.Key != "":
		step.Args = []string{given.Key, given.Value}
	case step.Kind == recipe.Workdir && given.Path != "":
		step.Args = []string{given.Path}
	case step.Kind == recipe.Copy && len(given.Args) == 2:
		step.Args = append(strings.Split(given.Args[0], ","), given.Args[1])
		step.Upload, err = s.Templates.Uploaded(owner, given.Files)
	}
	return step, err
}

func origin(c echo.Context) string { return c.Scheme() + "://" + c.Request().Host }

func (s server) uploadLink(_ context.Context, c echo.Context, owner template.Owner) error {
	var r struct {
		Hash string `json:"files_hash"`
		Size int64  `json:"content_length"`
	}
	if err := readJSON(c, &r); err != nil {
		return err
	}
	token, expires, err := s.Templates.NewLink(owner, r.Hash, r.Size)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, object{"present": false, "upload_url": origin(c) + uploadPath + "?token=" + token, "expires_at": timestamp(expires), "files_hash": r.Hash})
}

func (s server) receive(c echo.Context) error {
	err := s.Templates.Receive(c.QueryParam("token"), func() io.Reader {
		takeTime(c, maxTransferTime+time.Minute)
		_ = http.NewResponseController(c.Response()).SetReadDeadline(time.Now().Add(maxTransferTime)) // without it, the usual limit holds
		return c.Request().Body
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, object{"success": true})
}
