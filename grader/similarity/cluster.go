package similarity

import "slices"

// Clusters groups the submissions that pairs connect, the largest group first and
// otherwise in the order of the pairs.
func Clusters(pairs []Pair) [][]int {
	neighbours := map[int][]int{}
	for _, p := range pairs {
		neighbours[p.A], neighbours[p.B] = append(neighbours[p.A], p.B), append(neighbours[p.B], p.A)
	}
	var clusters [][]int
	seen := map[int]bool{}
	for _, p := range pairs {
		if seen[p.A] {
			continue
		}
		cluster := []int{p.A}
		seen[p.A] = true
		for i := 0; i < len(cluster); i++ {
			for _, next := range neighbours[cluster[i]] {
				if !seen[next] {
					cluster, seen[next] = append(cluster, next), true
				}
			}
		}
		slices.Sort(cluster)
		clusters = append(clusters, cluster)
	}
	slices.SortStableFunc(clusters, func(a, b []int) int { return len(b) - len(a) })
	return clusters
}
