package hopx

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/sandbox"
)

func runNotebook(c echo.Context, box *sandbox.Sandbox) (err error) {
	var r struct {
		// Notebook is the file's object or its text, unless Path names the file.
		Notebook   json.RawMessage            `json:"notebook"`
		Path       string                     `json:"path"`
		OutputPath string                     `json:"output_path"`
		Parameters map[string]json.RawMessage `json:"parameters"`
		KeepGoing  bool                       `json:"allow_errors"`
		Timeout    float64                    `json:"timeout"`
		Dir        string                     `json:"workdir"`
		Env        map[string]string          `json:"env"`
	}
	if err := readJSON(c, &r); err != nil {
		return err
	}
	ctx := c.Request().Context()
	switch {
	case r.Path != "":
		r.Notebook, err = box.ReadFile(ctx, r.Path)
	case r.Notebook == nil:
		err = missing("notebook")
	}
	if err == nil && r.OutputPath != "" {
		_, err = sandbox.Resolve(r.OutputPath)
	}
	if err != nil {
		return err
	}
	n := sandbox.Notebook{Parameters: r.Parameters, KeepGoing: r.KeepGoing, Dir: r.Dir, Env: r.Env, Timeout: seconds(r.Timeout)}
	if json.Unmarshal(r.Notebook, &n.Text) != nil {
		n.Text = string(r.Notebook)
	}
	takeTime(c, sandbox.MaxTimeout)
	result, err := box.RunNotebook(ctx, n)
	if err != nil {
		return err
	}
	takeTime(c, maxSendTime)
	answer := object{
		"success": result.Status == sandbox.Completed, "status": result.Status, "notebook": result.File,
		"execution_time": result.Duration.Seconds(), "truncated": result.Truncated,
	}
	if result.FailedCell > 0 {
		answer["failed_cell"], answer["error"] = result.FailedCell, result.Message
	}
	// The run's outputs are not lost for want of a place to save them.
	if r.OutputPath != "" {
		if err := box.WriteFile(ctx, r.OutputPath, result.File); err != nil {
			answer["success"], answer["error"] = false, errorMessage(err)["error"]
		}
	}
	return c.JSON(http.StatusOK, answer)
}
