package page

import (
	"fmt"
	"math"
	"strconv"
)

// NoFigure stands for a figure that does not exist, such as a ratio with nothing to divide by.
const NoFigure = "–"

// Number writes an id.
func Number(id int64) string { return strconv.FormatInt(id, 10) }

// Score rounds down, so that only full marks read as 100%.
func Score(percent float64) string { return fmt.Sprintf("%.0f%%", math.Floor(percent)) }

// Tenths rounds to one decimal, and leaves out a zero there.
func Tenths(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10, 'f', -1, 64) }

// OutOf writes "3 of 5".
func OutOf(n, all int) string { return fmt.Sprintf("%d of %d", n, all) }

// Count writes "1 test" or "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
