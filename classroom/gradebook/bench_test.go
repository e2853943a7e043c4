package gradebook_test

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"syscall"
	"testing"

	"sparkler/classroom/gradebook"
	"sparkler/classroom/sheet"
)

const (
	benchExercises = 100
	// The most that a cell's cost may grow from 100 students to 1,000. Quadratic work would give 10.
	// Time has more room, since the smaller class fits in the caches.
	maxTimeGrowth, maxMemoryGrowth = 2.0, 1.5
	// Each figure is the best of at least this many runs.
	minRuns = 3
)

type job struct {
	name string
	run  func(context.Context, *gradebook.Book) error
}

func jobs() []job {
	table := func(by gradebook.By) func(context.Context, *gradebook.Book) error {
		return func(ctx context.Context, book *gradebook.Book) error {
			_, err := book.Table(ctx, instructor, gradebook.Filter{}, gradebook.Order{By: by}, 1)
			return err
		}
	}
	all := []job{{"page", table(gradebook.ByName)}, {"page-by-total", table(gradebook.ByTotal)}}
	for _, format := range []sheet.Format{sheet.CSV, sheet.XLSX, sheet.Canvas, sheet.Moodle} {
		all = append(all, job{string(format), func(ctx context.Context, book *gradebook.Book) error {
			export, err := book.Export(ctx, instructor, gradebook.Filter{})
			if err != nil {
				return err
			}
			return export.Write(io.Discard, gradebook.Layout{Format: format, PerExercise: true})
		}})
	}
	return append(all, job{"zip", func(ctx context.Context, book *gradebook.Book) error {
		archive, err := book.Archive(ctx, instructor, gradebook.Filter{}, false)
		if err != nil {
			return err
		}
		return archive.Write(ctx, io.Discard)
	}})
}

// cpuTime is the process's, in nanoseconds. Unlike the clock, it leaves out what else the host is doing.
func cpuTime(b *testing.B) int64 {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}

// cost is a job's least CPU time, and least bytes allocated in Go, over its runs.
type cost struct{ nanoseconds, bytes float64 }

func (c *cost) measure(b *testing.B, j job, book *gradebook.Book) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := cpuTime(b)
	must(b, j.run(b.Context(), book))
	c.nanoseconds = min(c.nanoseconds, float64(cpuTime(b)-start))
	runtime.ReadMemStats(&after)
	c.bytes = min(c.bytes, float64(after.TotalAlloc-before.TotalAlloc))
}

// BenchmarkGradebook runs each job for 100 and for 1,000 students in turn, and
// fails if a cell costs clearly more in the larger class.
func BenchmarkGradebook(b *testing.B) {
	sizes := [2]int{100, 1000}
	var books [2]*gradebook.Book
	for i, students := range sizes {
		books[i], _ = open(b, "class.sql", students)
	}
	for _, j := range jobs() {
		b.Run(j.name, func(b *testing.B) {
			costs := [2]cost{{math.Inf(1), math.Inf(1)}, {math.Inf(1), math.Inf(1)}}
			for b.Loop() {
				for range minRuns {
					costs[0].measure(b, j, books[0])
					costs[1].measure(b, j, books[1])
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, students := range sizes {
				cells := float64(students * benchExercises)
				b.ReportMetric(costs[i].nanoseconds/1e6, fmt.Sprintf("cpu-ms@%d", students))
				costs[i] = cost{costs[i].nanoseconds / cells, costs[i].bytes / cells}
				b.ReportMetric(costs[i].nanoseconds, fmt.Sprintf("ns/cell@%d", students))
				b.ReportMetric(costs[i].bytes, fmt.Sprintf("B/cell@%d", students))
			}
			slower, larger := costs[1].nanoseconds/costs[0].nanoseconds, costs[1].bytes/costs[0].bytes
			b.ReportMetric(slower, "time-ratio")
			b.ReportMetric(larger, "memory-ratio")
			if slower > maxTimeGrowth || larger > maxMemoryGrowth {
				b.Errorf("among 1,000 students a cell takes %.2f times the time and %.2f times the memory, want at most %v and %v",
					slower, larger, maxTimeGrowth, maxMemoryGrowth)
			}
		})
	}
}
