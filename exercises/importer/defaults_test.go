package importer_test

import (
	"fmt"
	"testing"
)

func TestASourceWithoutLimitsGetsItsFormatsUsualOnes(t *testing.T) {
	icpc, exercism, nbgrader := modern.read(t).Exercise, twoFold.read(t).Exercise, assignment.read(t).Exercise
	equal(t, "ICPC", []int{icpc.MemoryLimit, icpc.OutputLimit, icpc.SourceLimit}, []int{2048, 8 << 10, 128})
	equal(t, "Exercism", fmt.Sprint(exercism.TimeLimit, exercism.MemoryLimit), "20s 512")
	equal(t, "nbgrader", fmt.Sprint(nbgrader.TimeLimit, nbgrader.MemoryLimit, nbgrader.OutputLimit), "30s 512 8192")
}
