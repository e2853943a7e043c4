package importer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sparkler/exercises"
)

// score gives the tests their points and their groups.
func (p *problem) score(top *dataGroup) error {
	modern := slices.ContainsFunc(top.groups, func(g *dataGroup) bool { return g.config.GraderFlags == nil && g.config.Range == nil })
	switch {
	case !p.scoring:
		p.allOrNothing(p.legacy && top.config.OnReject != "continue")
	case p.legacy || !modern:
		for _, g := range top.groups {
			p.scoreLegacy(g, "", g.name == "sample" && slices.Contains(top.config.GraderFlags, "ignore_sample"))
		}
	default:
		for _, g := range top.groups {
			if err := p.scoreModern(g, ""); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) allOrNothing(stop bool) {
	const name = "All tests"
	d.e.Groups = []exercises.Group{{Name: name, Scoring: exercises.ScoreAll, StopOnFailure: stop}}
	for i := range d.e.Tests {
		d.e.Tests[i].Group = name
	}
}

var legacyScorings = map[string]exercises.Scoring{
	"sum": exercises.ScoreSum, "avg": exercises.ScoreAverage, "min": exercises.ScoreMin, "max": exercises.ScoreMax,
}

func (p *problem) scoreLegacy(g *dataGroup, parent string, worthless bool) {
	c := g.config
	group := exercises.Group{Name: label(g.name), Group: parent, Scoring: exercises.ScoreSum, StopOnFailure: c.OnReject != "continue"}
	for _, flag := range c.GraderFlags {
		group.Scoring = cmp.Or(legacyScorings[flag], group.Scoring)
	}
	if g.name == "secret" {
		p.AcceptsPartial = slices.Contains(c.GraderFlags, "accept_if_any_accepted") || slices.Contains(c.GraderFlags, "always_accept")
	}
	most := math.NaN()
	if len(c.Range) == 2 {
		most = finite(c.Range[1], 0)
	}
	if finite(c.RejectScore, 0) != 0 {
		p.omit("reject_score of data/"+g.name, "a failed test earns nothing")
	}
	points, unbounded := finite(c.AcceptScore, 1), false
	switch {
	case worthless || most == 0:
		points = 0
	case !p.checkerScores:
	case math.IsNaN(most) || c.Grading == "custom" || group.Scoring == exercises.ScoreSum && len(g.tests) > 1:
		unbounded = true
	default:
		points = most
	}
	if math.IsNaN(points) {
		p.omit("accept_score of data/"+g.name, "it is not a number of 0 or more, so 1 was taken")
		points = 1
	}
	if c.Grading == "custom" && most > 0 && !worthless {
		group.Points = most
	}
	p.addGroup(g, group, points, unbounded)
	for _, inner := range g.groups {
		p.scoreLegacy(inner, group.Name, worthless)
	}
}

var modernScorings = map[string]exercises.Scoring{"pass-fail": exercises.ScoreAll, "sum": exercises.ScoreSum, "min": exercises.ScoreMin}

func (p *problem) scoreModern(g *dataGroup, parent string) error {
	c, usual, most := g.config, "pass-fail", math.NaN()
	switch {
	case strings.HasPrefix(g.name, "sample"):
		c.MaxScore, usual = "0", "sum"
	case g.name == "secret":
		most, usual = 100, "sum"
	}
	group := exercises.Group{Name: label(g.name), Group: parent, Scoring: modernScorings[cmp.Or(c.Aggregation, usual)]}
	if group.Scoring == "" {
		return fmt.Errorf("the score_aggregation of data/%s is %.40q, and should be pass-fail, sum or min", g.name, c.Aggregation)
	}
	for _, name := range c.RequirePass {
		// A package need not have samples.
		if name != "sample" || len(p.e.Groups) > 0 && p.e.Groups[0].Name == name {
			group.Requires = append(group.Requires, name)
		}
	}
	points := finite(c.MaxScore, most)
	unbounded := math.IsNaN(points) && p.checkerScores && group.Scoring != exercises.ScoreAll
	switch {
	case math.IsNaN(points):
		points = 1
	case group.Scoring != exercises.ScoreMin && len(g.tests) > 0:
		group.Points, points = points, points/float64(len(g.tests))
	}
	p.addGroup(g, group, points, unbounded)
	for _, inner := range g.groups {
		if err := p.scoreModern(inner, group.Name); err != nil {
			return err
		}
	}
	return nil
}

func (p *problem) addGroup(g *dataGroup, group exercises.Group, points float64, unbounded bool) {
	p.e.Groups = append(p.e.Groups, group)
	for _, i := range g.tests {
		p.e.Tests[i].Group, p.e.Tests[i].Points = group.Name, points
		if unbounded || p.legacy && p.checkerScores && points > 0 {
			p.Scored, p.Unbounded = append(p.Scored, p.e.Tests[i].Name), p.Unbounded || unbounded
		}
	}
}
