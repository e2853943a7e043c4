package exercises

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// quantity is a kind of number: its range, and the units that may follow it.
type quantity struct {
	min, max float64
	whole    bool
	// unit is that of a bare number, for messages.
	unit string
	// factors convert from each unit to that one.
	factors map[string]float64
}

var (
	inSeconds = map[string]float64{"s": 1, "ms": 0.001}
	inMB      = map[string]float64{"mb": 1, "gb": 1024}
	inKB      = map[string]float64{"kb": 1, "mb": 1024}

	scoreRange   = quantity{min: 0, max: 100, factors: map[string]float64{"%": 1}}
	pointsRange  = quantity{min: 0, max: 1_000_000}
	timeRange    = quantity{min: 0.01, max: 300, unit: " seconds", factors: inSeconds}
	runTimeRange = quantity{min: 0.01, max: 3600, unit: " seconds", factors: inSeconds}
	memoryRange  = quantity{min: 8, max: 16384, whole: true, unit: " MB", factors: inMB}
	diskRange    = quantity{min: 1, max: 16384, whole: true, unit: " MB", factors: inMB}
	outputRange  = quantity{min: 1, max: 65536, whole: true, unit: " KB", factors: inKB}
	sourceRange  = quantity{min: 1, max: MaxFileBytes / kb, whole: true, unit: " KB", factors: inKB}
	processRange = quantity{min: 1, max: 1024, whole: true}
)

// Numbers are decimal alone: YAML would read 010 as eight, and has NaN.
var numberWithUnit = regexp.MustCompile(`^\+?((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) *([a-z%]*)$`)

func (q quantity) parse(text string) (float64, bool) {
	match := numberWithUnit.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return 0, false
	}
	value, err := strconv.ParseFloat(match[1], 64)
	if unit := match[2]; unit != "" {
		factor, known := q.factors[unit]
		if !known {
			return 0, false
		}
		value *= factor
	}
	return value, err == nil && value >= q.min && value <= q.max && (!q.whole || value == math.Trunc(value))
}

func (f *fields) number(key string, q quantity, fallback float64) float64 {
	word, ok := f.word(key)
	if !ok {
		return fallback
	}
	value, ok := q.parse(word)
	if ok {
		return value
	}
	kind, advice := "a number", ""
	if q.whole {
		kind = "a whole number"
	}
	if strings.Contains(word, ",") {
		advice = "; write numbers with a decimal point and no commas"
	}
	f.fail(key, "%s must be %s from %s to %s%s, not %s%s", key, kind, formatNumber(q.min), formatNumber(q.max), q.unit, quote(word), advice)
	return fallback
}

func (f *fields) duration(key string, q quantity) time.Duration {
	return time.Duration(math.Round(f.number(key, q, 0)*1000)) * time.Millisecond
}

func formatNumber(value float64) string {
	return strconv.FormatFloat(value, 'f', -1, 64)
}
