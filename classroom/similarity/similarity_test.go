package similarity

import (
	"slices"
	"testing"

	"sparkler/exercises"
	engine "sparkler/grader/similarity"
)

func TestPairsPastTheLimitAreCountedAndFormNoCluster(t *testing.T) {
	usual := maxClustered
	defer func() { maxClustered = usual }()
	if usual != 100_000 {
		t.Errorf("got a limit of %d pairs, want 100,000", usual)
	}
	const code = "n = int(input())\ntotal = 0\nfor i in range(n):\n    if i % 3 == 0:\n        total += i * i\nwhile total > 9:\n    total //= 2\nprint(total, n)\n"
	copied := engine.Submission{Language: "python", Files: []exercises.File{{Name: "main.py", Content: code}}}
	compared, err := engine.New(t.Context(), slices.Repeat([]engine.Submission{copied}, 3), nil)
	if err != nil {
		t.Fatal(err)
	}
	c := &class{works: []*Work{{}, {}, {}}}
	for limit, clusters := range map[int]int{2: 1, 1: 0} {
		maxClustered = limit
		if r, err := c.report(t.Context(), compared, 0.5); err != nil || r.Total != 3 || len(r.Clusters) != clusters {
			t.Errorf("limit %d: got %d clusters from %d pairs and %v, want %d from 3", limit, len(r.Clusters), r.Total, err, clusters)
		}
	}
}
