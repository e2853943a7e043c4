package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/sandbox/internal/query"
	"sparkler/grader"
)

// record is all that the host must remember of a snapshot. It has no output and no callback.
type record struct {
	Snapshot  string
	Key       int64
	Operator  bool
	Info      Info
	Env       map[string]string
	Tokens    []token
	Awake     time.Duration
	Processes []processRecord
}

type processRecord struct {
	ID     uint32
	Mark   string
	Kernel bool
	// Execution is the one that the process is running, if any.
	Execution *executionRecord
}

type executionRecord struct {
	Number         int
	Name, Language string
	Began, Timeout time.Duration
	Position       int64
	Progress       Result
}

// store brings the database up to date: it has a record while the sandbox is a snapshot, and only then.
func (s *Sandbox) store(ctx context.Context) error {
	database := s.fleet.config.DB
	s.storing.Lock()
	defer s.storing.Unlock()
	s.mu.Lock()
	snapshot, stored := s.snapshot, s.info.Lasts
	s.mu.Unlock()
	if database == nil || snapshot == "" && !stored || errors.Is(context.Cause(s.ctx), errStopping) {
		return nil
	}
	text, err := json.Marshal(s.record(snapshot))
	if err == nil {
		err = database.Write(ctx, func(tx *db.Tx) error {
			if snapshot == "" {
				return query.New(tx).DropPaused(ctx, s.ID)
			}
			return query.New(tx).KeepPaused(ctx, query.KeepPausedParams{ID: s.ID, Record: string(text)})
		})
	}
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.info.Lasts = snapshot != ""
	}
	return err
}

func (s *Sandbox) record(snapshot string) record {
	r := record{Snapshot: snapshot, Key: s.owner.Key, Operator: s.owner.Operator}
	s.fleet.mu.Lock()
	r.Tokens = slices.Clone(s.tokens)
	s.fleet.mu.Unlock()
	s.mu.Lock()
	r.Info, r.Env, r.Awake = s.info, s.env, s.awake
	processes := slices.Collect(maps.Keys(s.processes))
	s.mu.Unlock()
	for _, p := range processes {
		kept := processRecord{ID: p.id, Mark: p.mark, Kernel: p == s.kernel.process.Load()}
		if e := p.serving(kept.Kernel); e != nil {
			kept.Execution = &executionRecord{e.Number, e.Name, e.Language, e.began, e.timeout, e.output.position(), e.Progress()}
		}
		r.Processes = append(r.Processes, kept)
	}
	return r
}

// restore takes up the snapshots of an earlier run of the server.
func (f *Fleet) restore(ctx context.Context) error {
	rows, err := query.New(f.config.DB).ListPaused(ctx)
	if err != nil {
		return err
	}
	for _, row := range rows {
		var r record
		if err := json.Unmarshal([]byte(row.Record), &r); err != nil {
			f.config.Log.Error("cannot read the record of a paused sandbox", "error", err)
			continue
		}
		s := f.newSandbox(Owner{Key: r.Key, Operator: r.Operator}, row.ID)
		s.snapshot, s.info, s.env, s.tokens, s.awake = r.Snapshot, r.Info, r.Env, r.Tokens, r.Awake
		s.info.Lasts = true
		f.mu.Lock()
		f.live[s.ID] = s
		for _, t := range s.tokens {
			f.tokens[t.Hash] = s
		}
		f.mu.Unlock()
		for _, kept := range r.Processes {
			s.restoreProcess(kept)
		}
		s.mu.Lock()
		slices.SortFunc(s.executions, func(a, b *Execution) int { return a.Number - b.Number })
		s.mu.Unlock()
	}
	return nil
}

// restoreProcess has a process wait for the sandbox to be resumed, as it would have without a restart.
func (s *Sandbox) restoreProcess(kept processRecord) {
	p := s.newProcess(kept.Mark)
	p.id = kept.ID
	if kept.Kernel {
		s.kernel.process.Store(p)
	}
	defer func() { _ = p.watch() }() // it fails only once the fleet is closed
	r := kept.Execution
	if r == nil {
		return
	}
	s.mu.Lock()
	e := s.newExecution(r.Number, Job{Name: r.Name, Language: r.Language, Timeout: r.Timeout})
	e.began, e.result.Started = r.Began, r.Progress.Started
	e.output.resumeAt(r.Position)
	s.busy++
	s.mu.Unlock()
	reported := p.listen(e)
	if r.Progress.Status != Running {
		p.endListening(ending{code: r.Progress.ExitCode})
	}
	run := func() (ending, func(), error) { return e.await(p, reported, nil) }
	if kept.Kernel {
		p.hear(0, grader.Report{Began: true}) // an earlier server heard it
		s.kernel.turn <- struct{}{}
		run = func() (ending, func(), error) {
			defer func() { <-s.kernel.turn }()
			ended, err := s.kernel.await(e, p, reported)
			return ended, nil, err
		}
	}
	s.fleet.tasks.Go(func() {
		defer s.vacate()
		e.supervise(nil, run)
	})
}
