// Package similarity finds submissions that have more in common than the rest of
// their class does. It compares winnowed fingerprints of tokens, runs nothing, and
// leaves the judgement to a person. docs/similarity.md gives the method.
package similarity

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"sparkler/exercises"
)

// DefaultThreshold is the least similarity that is worth a look.
const DefaultThreshold = 0.8

const (
	// largerShare is how much the larger program counts. Padding can cost a copy no more.
	largerShare = 0.1
	// A pair that shares less weight than enough keeps only part of its score, down
	// to thinnest: short programs are often alike by chance.
	enough   = 20
	thinnest = 0.6
)

// Submission is a program to compare. Files that are not source code are ignored.
type Submission struct {
	Language string
	Files    []exercises.File
	// Author, if set, keeps two submissions of one person from being a pair.
	Author string
	// Earlier submissions are compared with the present ones, and not with each other.
	Earlier bool
}

// Pair is two submissions, by their indexes, with A before B.
type Pair struct {
	A, B int
	// Similarity is from 0 to 1, to four decimals.
	Similarity float64
}

// Class is a set of submissions that is ready to be compared. It is safe for concurrent use.
type Class struct {
	members []member
	// holders lists, for each fingerprint that several have, the members who have it.
	holders [][]int32
	weights []float64
	// given holds the shapes of the statements that were handed out.
	given map[uint64]bool
}

type member struct {
	author  string
	earlier bool
	lines   []line
	// shared indexes Class.holders, and weight is the sum over all the member's fingerprints.
	shared []int32
	weight float64
}

// New reads a class. Nothing in given, the starter and the staff's own work, counts as a match.
func New(ctx context.Context, submissions, given []Submission) (*Class, error) {
	c := &Class{members: make([]member, len(submissions))}
	prints := make([][]uint64, len(submissions))
	choosers := map[string]int{}
	for i, s := range submissions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		statements := withoutDead(statementsOf(s.Language, s.Files))
		chosen := chosenNames(statements)
		for name := range chosen {
			choosers[name]++
		}
		p := fingerprint(statements, chosen)
		c.members[i], prints[i] = member{author: s.Author, earlier: s.Earlier, lines: p.lines}, p.prints
	}
	maps.DeleteFunc(choosers, func(_ string, count int) bool { return 2*count < len(submissions) })
	ignored := c.discount(given, choosers)

	index := map[uint64]int{}
	var holders [][]int32
	for i := range submissions {
		for _, fp := range prints[i] {
			if ignored[fp] {
				continue
			}
			at, known := index[fp]
			if !known {
				at, index[fp], holders = len(holders), len(holders), append(holders, nil)
			}
			holders[at] = append(holders[at], int32(i))
		}
	}
	for _, have := range holders {
		w := weight(len(have), len(submissions))
		for _, i := range have {
			m := &c.members[i]
			if m.weight += w; len(have) > 1 {
				m.shared = append(m.shared, int32(len(c.holders)))
			}
		}
		if len(have) > 1 {
			c.holders, c.weights = append(c.holders, have), append(c.weights, w)
		}
	}
	return c, nil
}

// discount notes the given code, and returns its fingerprints. A starter is read with
// its unused variables, and with the names that it leaves for the class to define.
func (c *Class) discount(given []Submission, defined map[string]int) map[uint64]bool {
	prints := map[uint64]bool{}
	c.given = map[uint64]bool{}
	for _, s := range given {
		statements := statementsOf(s.Language, s.Files)
		chosen := chosenNames(statements)
		for name := range defined {
			chosen[name] = true
		}
		p := fingerprint(statements, chosen)
		for _, fp := range p.prints {
			prints[fp] = true
		}
		for _, l := range p.lines {
			c.given[l.shape] = true
		}
	}
	return prints
}

// weight says how much a fingerprint tells, from 1 if nobody but a pair has it to
// nearly 0 if everybody has. A small class says little about what is rare, so it
// is counted as if it had some more members who lack the fingerprint.
func weight(holders, class int) float64 {
	const rarest, unseen, fewest = 0.02, 15, 6
	others := float64(max(holders-2, 0))
	rarity := math.Log(rarest+(1-rarest)*others/float64(class-2+unseen)) / math.Log(rarest)
	majority := math.Pow(others/float64(max(class-2, fewest)), 6)
	return rarity * (1 - 0.95*majority)
}

// Pairs returns the pairs whose similarity is at least threshold, the most similar
// first. With a limit above 0 it keeps that many, and total counts them all.
func (c *Class) Pairs(ctx context.Context, threshold float64, limit int) (pairs []Pair, total int, err error) {
	common := make([]float64, len(c.members))
	for a, first := range c.members {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		clear(common)
		for _, fp := range first.shared {
			have, w := c.holders[fp], c.weights[fp]
			for i := len(have) - 1; int(have[i]) > a; i-- {
				common[have[i]] += w
			}
		}
		for b := a + 1; b < len(c.members); b++ {
			second := &c.members[b]
			if first.earlier && second.earlier || first.author != "" && first.author == second.author {
				continue
			}
			if s := score(common[b], first.weight, second.weight); s >= threshold {
				pairs, total = append(pairs, Pair{a, b, s}), total+1
			}
		}
		if limit > 0 && len(pairs) > 2*limit {
			pairs = best(pairs, limit)
		}
	}
	return best(pairs, limit), total, nil
}

// Similarity returns the score of submissions a and b, whatever their authors and terms.
func (c *Class) Similarity(a, b int) float64 {
	var common float64
	for _, fp := range c.members[a].shared {
		if _, has := slices.BinarySearch(c.holders[fp], int32(b)); has {
			common += c.weights[fp]
		}
	}
	return score(common, c.members[a].weight, c.members[b].weight)
}

func score(common, a, b float64) float64 {
	if common == 0 {
		return 0
	}
	share := (1-largerShare)*common/min(a, b) + largerShare*common/max(a, b)
	evidence := thinnest + (1-thinnest)*min(common/enough, 1)
	return math.Round(share*evidence*1e4) / 1e4
}

func best(pairs []Pair, limit int) []Pair {
	slices.SortFunc(pairs, func(p, q Pair) int {
		return cmp.Or(cmp.Compare(q.Similarity, p.Similarity), p.A-q.A, p.B-q.B)
	})
	if limit > 0 {
		return pairs[:min(limit, len(pairs))]
	}
	return pairs
}
