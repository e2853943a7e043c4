package bench

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// Report prints a benchmark's lines as they are measured, and counts its targets.
type Report struct {
	out io.Writer
	// Missed counts the targets of speed and size that were missed, and Broken
	// the promises that were not kept: a wrong verdict, an error, something lost.
	Met, Missed, Broken int
}

func (r *Report) heading(format string, args ...any) { fmt.Fprintf(r.out, "\n"+format+"\n", args...) }

func (r *Report) line(label, format string, args ...any) {
	fmt.Fprintf(r.out, "  %-10s %s\n", label, fmt.Sprintf(format, args...))
}

func (r *Report) target(met bool, format string, args ...any) {
	r.judge(met, &r.Missed, "MISSED", format, args)
}

func (r *Report) promise(kept bool, format string, args ...any) {
	r.judge(kept, &r.Broken, "FAILED", format, args)
}

func (r *Report) judge(good bool, count *int, label, format string, args []any) {
	if good {
		count, label = &r.Met, "met"
	}
	*count++
	r.line(label, format, args...)
}

// String is the last line.
func (r *Report) String() string {
	return fmt.Sprintf("%d met, %d missed, %d failed", r.Met, r.Missed, r.Broken)
}

// rank returns the least value that p percent of the values do not exceed, or zero if there are none.
func rank[T cmp.Ordered](values []T, p int) (value T) {
	if len(values) == 0 {
		return value
	}
	return slices.Sorted(slices.Values(values))[max((len(values)*p+99)/100-1, 0)]
}

// ranks shows so many percentiles of times, as in "p50 3.1 ms, p99 8.0 ms".
func ranks(times []time.Duration, percents ...int) string {
	var parts []string
	for _, p := range percents {
		parts = append(parts, fmt.Sprintf("p%d %s", p, short(rank(times, p))))
	}
	return strings.Join(parts, ", ")
}

func short(d time.Duration) string {
	switch {
	case d >= 10*time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d >= 100*time.Millisecond:
		return fmt.Sprint(d.Milliseconds(), " ms")
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func ratio[T ~int64 | ~float64](a, b T) float64 { return float64(a) / float64(b) }
