package main

import (
	"errors"
	"time"

	"sparkler/assistant"
)

// modelFlags belong to every command that asks a model.
type modelFlags struct {
	ModelURL        string        `group:"The assistant" name:"model-url" placeholder:"URL" help:"An OpenAI-compatible server, such as http://127.0.0.1:11434/v1. There is no default."`
	Model           string        `group:"The assistant" placeholder:"NAME" help:"The model's name on that server."`
	ModelKey        string        `group:"The assistant" placeholder:"KEY" help:"Its API key, if it needs one. Prefer the variable, which other users cannot see."`
	Temperature     *float64      `group:"The assistant" placeholder:"T" help:"From 0 to 2 (default: the server's)."`
	ModelTimeout    time.Duration `group:"The assistant" default:"1m" help:"How long the model may be silent. A whole reply may take five times that."`
	ModelTokens     int           `group:"The assistant" default:"4096" help:"The most tokens in one reply."`
	ModelSteps      int           `group:"The assistant" default:"8" help:"The most replies for one question."`
	ModelCodeBlocks bool          `group:"The assistant" help:"Ask for code in a fenced block, for a model that cannot call tools."`
}

func (f modelFlags) model() assistant.Model {
	return assistant.Model{
		URL: f.ModelURL, Name: f.Model, Key: f.ModelKey, Temperature: f.Temperature,
		Timeout: f.ModelTimeout, MaxTokens: f.ModelTokens, CodeBlocks: f.ModelCodeBlocks,
	}
}

func (f modelFlags) checkModel() error {
	if f.ModelTimeout < time.Second || f.ModelTimeout > time.Hour {
		return errors.New("--model-timeout must be from 1s to 1h")
	}
	return errors.Join(f.model().Check(), flagWithin("model-tokens", f.ModelTokens, 16, 65536), flagWithin("model-steps", f.ModelSteps, 2, 50))
}

// assisting says what the flags and the sandboxes do.
func (f modelFlags) assisting(boxes *sandboxes) assistant.Config {
	return assistant.Config{Model: f.model(), Steps: f.ModelSteps, Grader: boxes.Grader, Pool: boxes.Pool, Limits: boxes.grading.Limits}
}
