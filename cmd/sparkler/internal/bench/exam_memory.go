package bench

import (
	"context"
	"time"
)

// Reading many memory maps takes CPU, so the pause is at least samplePauses times the reading.
const sampleEvery, samplePauses = 250 * time.Millisecond, 30

// peaks are the most bytes that were seen in use.
type peaks struct{ sandboxes, together int64 }

func (p *peaks) watch(ctx context.Context, server *Server) error {
	for ctx.Err() == nil {
		began := time.Now()
		own, err := readSize(server.proc()+"/status", residentPattern)
		if err != nil {
			return err
		}
		sandboxes := server.sandboxMemory()
		p.sandboxes, p.together = max(p.sandboxes, sandboxes), max(p.together, own+sandboxes)
		sleep(ctx, max(sampleEvery, samplePauses*time.Since(began)))
	}
	return nil
}

func (p *peaks) print(report *Report, server *Server) error {
	own, err := server.peakMemory()
	if err != nil {
		return err
	}
	report.line("memory", "peaks of %d MB in the server, %d MB in sandboxes, and %d MB together", own>>20, p.sandboxes>>20, p.together>>20)
	how := "by measurement alone, as no cgroup of this user's holds them all"
	if server.inCgroup() {
		usage, err := server.meter.group.Usage()
		if err != nil {
			return err
		}
		report.line("cgroup", "a peak of %d MB, with the kernel's memory and cached files; %s of CPU", usage.Memory>>20, short(usage.CPU))
		how = "which a cgroup enforced"
	}
	if limit := server.options.memory; limit > 0 {
		report.promise(p.together <= limit, "the server and its sandboxes within %d MB, %s", limit>>20, how)
	}
	return nil
}
