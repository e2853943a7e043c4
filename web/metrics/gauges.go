package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"sparkler/classroom/status"
	"sparkler/grader/fleet"
)

// maxReadTime is below Prometheus's usual ten seconds.
const maxReadTime = 5 * time.Second

// gauges reads the server's state at each scrape, so that nothing is kept up to date in between.
type gauges struct{ source status.Source }

// Describe names nothing, which leaves the list to Collect.
func (gauges) Describe(chan<- *prometheus.Desc) {}

func (g gauges) Collect(out chan<- prometheus.Metric) {
	// labels are pairs of a name and a value.
	gauge := func(name, help string, value float64, labels ...string) {
		fixed := prometheus.Labels{}
		for i := 0; i < len(labels); i += 2 {
			fixed[labels[i]] = labels[i+1]
		}
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("sparkler_"+name, help, nil, fixed), prometheus.GaugeValue, value)
	}
	ctx, cancel := context.WithTimeout(context.Background(), maxReadTime)
	defer cancel()
	r, err := g.source.Read(ctx)
	gauge("status_readable", "1 if the database and the disk could be read for this scrape.", oneIf(err == nil))
	if err != nil {
		return
	}
	gauge("build_info", "The version, and the isolation in force.", 1, "version", r.Version, "isolation", r.Isolation.Name)

	for state, n := range map[string]int{"ready": r.Pool.Ready, "starting": r.Pool.Starting, "in_use": r.Pool.InUse} {
		gauge("pool_sandboxes", "Sandboxes, by state.", float64(n), "state", state)
	}
	gauge("pool_waiting", "Callers in line for a sandbox or a core.", float64(r.Pool.Waiting))
	gauge("pool_cores", "Graded processes that may run at once.", float64(r.Pool.Cores))
	gauge("pool_busy_cores", "Graded processes that run now.", float64(r.Pool.BusyCores))
	gauge("pool_memory_bytes", "Memory that sandboxes use.", float64(r.Pool.Memory))
	gauge("pool_memory_budget_bytes", "Memory past which no sandbox starts.", float64(r.Pool.Budget))

	if r.Workers != nil {
		states := map[fleet.State]int{fleet.Ready: 0, fleet.Draining: 0, fleet.Refused: 0, fleet.Faulty: 0, fleet.Stopped: 0, fleet.Lost: 0}
		var all fleet.Load
		for _, w := range r.Workers {
			states[w.State]++
			all.Jobs, all.Sandboxes, all.Memory = all.Jobs+w.Jobs, all.Sandboxes+w.Sandboxes, all.Memory+w.Memory
			all.Waiting += w.Waiting
			if w.State == fleet.Ready {
				all.Slots, all.Budget = all.Slots+w.Slots, all.Budget+w.Budget
			}
		}
		for state, n := range states {
			gauge("workers", "Workers, by state.", float64(n), "state", string(state))
		}
		gauge("workers_jobs", "Jobs that workers are grading.", float64(all.Jobs))
		gauge("workers_slots", "Submissions that the ready workers can grade at once.", float64(all.Slots))
		gauge("workers_sandboxes", "Sandboxes that workers host for editors and the APIs.", float64(all.Sandboxes))
		gauge("workers_waiting", "Callers in line on the workers, for a sandbox or a core.", float64(all.Waiting))
		gauge("workers_memory_bytes", "Memory that workers' sandboxes use.", float64(all.Memory))
		gauge("workers_memory_budget_bytes", "The ready workers' memory budgets together.", float64(all.Budget))
	}

	gauge("queue_depth", "Submissions that wait or are being graded.", float64(r.Queued))
	gauge("queue_oldest_seconds", "Age of the oldest of them.", r.OldestWait.Seconds())
	held, _ := r.Held.Totals()
	gauge("submissions_held", "Submissions that could not be graded, and wait for staff.", float64(held))
	owed, failing := r.Undelivered.Totals()
	gauge("grades_undelivered", "Grades that are due to an LMS and have not reached it.", float64(owed))
	gauge("grades_failing", "Undelivered grades that have been tried.", float64(failing))

	gauge("disk_size_bytes", "Size of the data folder's file system.", float64(r.Disk.Size))
	gauge("disk_free_bytes", "Room on it that the server may use.", float64(r.Disk.Free))
	gauge("disk_full", "1 while the disk is full.", oneIf(r.Disk.Full))
	gauge("database_bytes", "Size of the database, with its write-ahead log.", float64(r.Disk.Database))
}

func oneIf(so bool) float64 {
	if so {
		return 1
	}
	return 0
}
