package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"sparkler/cmd/sparkler/internal/bench"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

// estimateClass measures each language on a server of its own, and prints the class that this host holds.
func (c *doctorCmd) estimateClass(ctx context.Context, isolation string, languages []grader.Language) error {
	languages = slices.DeleteFunc(languages, func(l grader.Language) bool { return !l.Available || !slices.Contains(c.Estimate, l.ID) })
	if len(languages) == 0 {
		return nil
	}
	program, err := benchFlags{Isolation: isolation}.program("SPARKLER_VM_DIR=" + c.VMDir)
	if err != nil {
		return err
	}
	cores, budget := runtime.GOMAXPROCS(0), pool.DefaultBudget()
	fmt.Printf("\nThe class that this host can hold, with %d cores and %d MB for sandboxes (measuring, a few seconds for each language)\n", cores, budget>>20)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\t\tStudents\tWorking\tGrading\tMemory\tA key\tA run\tA submission\tA sandbox")
	var failures strings.Builder
	unit := "CPU time, with the pool's refill"
	for _, language := range languages {
		costs, err := bench.MeasureCosts(ctx, program, language.ID)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			fmt.Fprintf(&failures, "  !!   %s could not be measured: %v\n", language.Name, err)
			continue
		}
		if costs.ByClock {
			unit = "the time until the server is idle again, so measure on a quiet host"
		}
		holds := costs.Capacity(cores, budget)
		fmt.Fprintf(table, "\t%s\tabout %d\t%d\t%d\t%d\t%.2f ms\t%d ms\t%d ms\t%d MB\n", language.Name, roundDown(holds.Students()), holds.Working, holds.Grading, holds.Memory,
			float64(costs.Key)/float64(time.Millisecond), costs.Run.Milliseconds(), costs.Submission.Milliseconds(), costs.Sandbox>>20)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Printf(`%s
  The class is the least of three numbers of students:
    Working  each types 5 keys a second and runs every %.0f minutes, on %.0f%% of the cores.
    Grading  all submit at once, 10 tests each, and the last has a grade within %.0f minutes.
    Memory   each keeps an editor's sandbox, in half of the host's memory.
  The costs are those of a program that adds two numbers, in %s.
  Heavier exercises hold fewer. To try a class for real: sparkler bench exam --students N
`, &failures, bench.RunEvery.Minutes(), 100*bench.Load, bench.GradedWithin.Minutes(), unit)
	return nil
}

// roundDown keeps two digits, which is more than so short a measurement knows.
func roundDown(n int) int {
	if n < 100 {
		return n
	}
	return 10 * roundDown(n/10)
}
