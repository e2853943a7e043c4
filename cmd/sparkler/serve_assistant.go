package main

import (
	"errors"
	"log/slog"

	"sparkler/assistant"
	"sparkler/classroom/trace"
	"sparkler/vmm/network"
)

type assistantFlags struct {
	modelFlags
	ModelConcurrency int `group:"The assistant" default:"4" help:"Calls of the model at once. Others wait their turn."`
	KeepTraces       int `group:"The assistant" default:"30" placeholder:"DAYS" help:"How long traces are kept (default: ${default})."`
}

func (f assistantFlags) checkAssistant() error {
	return errors.Join(f.checkModel(), flagWithin("model-concurrency", f.ModelConcurrency, 1, 256), flagWithin("keep-traces", f.KeepTraces, 1, 3650))
}

func (f assistantFlags) openAssistant(boxes *sandboxes, proxy *network.Proxy, traces *trace.Store, log *slog.Logger) (*assistant.Assistant, error) {
	config := f.assisting(boxes)
	config.Model.Concurrency, config.Proxy, config.Traces, config.Log = f.ModelConcurrency, proxy, traces, log
	return assistant.New(config)
}
