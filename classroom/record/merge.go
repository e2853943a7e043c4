package record

import (
	"context"
	"fmt"
	"strings"

	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/record/internal/query"
	"sparkler/classroom/submission"
)

// Merge gives all of one student's work in a course to another, and takes the
// first out of it. It returns the plan that it followed.
func (s *Store) Merge(ctx context.Context, who account.Person, courseID, fromID, intoID int64) (p Plan, err error) {
	err = s.write(ctx, s.courses.AsStaff, who, courseID, func(tx *db.Tx, in course.Course) (err error) {
		q := query.New(tx)
		if p, err = plan(ctx, q, in, fromID, intoID); err != nil {
			return err
		}
		if err := p.settle(ctx, q); err != nil {
			return err
		}
		if err := s.moveWork(ctx, tx, p); err != nil {
			return err
		}
		if err := erase(ctx, q, p.From); err != nil {
			return err
		}
		detail := fmt.Sprintf("Took over %s and %s from their other account, “%s”.", count(p.From.Submissions, "submission"), count(p.From.Drafts, "draft"), p.From.Name)
		return audit.Record(ctx, tx, audit.Event{
			CourseID: in.ID, ActorID: who.ID, SubjectID: intoID, Action: "merge", At: s.db.Now(),
			Detail: strings.Join(append([]string{detail}, p.Collisions...), " "),
		})
	})
	return p, err
}

// settle writes the plan's decisions, after which no row of one student clashes with the other's.
func (p Plan) settle(ctx context.Context, q *query.Queries) error {
	for _, override := range p.overruled {
		if err := q.DropOverride(ctx, override); err != nil {
			return err
		}
	}
	for _, e := range p.extensions {
		if err := q.DropExtension(ctx, query.DropExtensionParams{PersonID: p.From.ID, AssignmentID: e.AssignmentID}); err != nil {
			return err
		}
		if err := q.SetExtension(ctx, e); err != nil {
			return err
		}
	}
	for _, id := range p.identities {
		if err := q.MoveIdentity(ctx, query.MoveIdentityParams{IntoID: p.Into.ID, ID: id.ID}); err != nil {
			return err
		}
	}
	return q.SetMember(ctx, p.member)
}

// pair has the shape of the parameters of the queries that move rows.
type pair = struct{ IntoID, FromID, CourseID int64 }

func between[P ~pair](run func(context.Context, P) error) func(context.Context, pair) error {
	return func(ctx context.Context, p pair) error { return run(ctx, P(p)) }
}

func (s *Store) moveWork(ctx context.Context, tx *db.Tx, p Plan) error {
	q := query.New(tx)
	for _, step := range []func(context.Context, pair) error{
		between(q.RenameClashingKeys), between(q.MoveSubmissions), between(q.MoveOverrides), between(q.MoveExtensions),
		between(q.MoveActivity), between(q.MoveMessages), between(q.MovePlaces), between(q.MoveSeenVersions), between(q.MoveLog), between(q.MoveUnsavedExercises),
		between(q.AlignSittings), between(q.DropShorterSittings), between(q.MoveSittings), between(q.MoveLateWork),
		between(q.DropLesserExtraTime), between(q.MoveExtraTime),
		between(q.CreditComments), between(q.CreditOverrides), between(q.CreditVersions), between(q.CreditLog),
		between(q.MoveAllotments), between(q.CreditMarks), between(q.CreditSecondLooks),
		between(q.CreditMessages), between(q.CreditEdits),
		between(q.MoveDraftComments), between(q.CreditDraftComments), between(q.MoveHands), between(q.MoveOpenHints),
		between(q.MoveLMSUsers), between(q.MoveTraces), between(q.MoveTutorExchanges),
	} {
		if err := step(ctx, pair{p.Into.ID, p.From.ID, p.Into.Course.ID}); err != nil {
			return err
		}
	}
	if !p.From.Elsewhere {
		if err := moveProjects(ctx, q, p.From.ID, p.Into.ID); err != nil {
			return err
		}
	}
	for _, d := range p.drafts {
		if err := draft.HandOver(ctx, tx, p.From.ID, p.Into.ID, d.ID, s.db.Now()); err != nil {
			return err
		}
	}
	graded, err := q.ListGradedExercises(ctx, query.ListGradedExercisesParams(p.From.place()))
	for i := 0; i < len(graded) && err == nil; i++ {
		err = submission.RefreshProgress(ctx, tx, p.Into.ID, graded[i])
	}
	return err
}
