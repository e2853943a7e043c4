package record

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/record/internal/query"
)

// Candidate is a student whom another could be merged into.
type Candidate struct {
	ID          int64
	Name, Known string
	Removed     bool
	Submissions int
}

// Candidates lists, by name, the other students of a course to its staff.
func (s *Store) Candidates(ctx context.Context, who account.Person, courseID, personID int64) ([]Candidate, error) {
	in, err := s.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	rows, err := query.New(s.db).ListStudents(ctx, in.ID)
	var others []Candidate
	for _, row := range rows {
		if row.ID != personID {
			others = append(others, Candidate{row.ID, row.Name, cmp.Or(row.Email, row.StudentNumber, row.Login), row.RemovedAt.Valid, int(row.Submissions)})
		}
	}
	return others, err
}

// Plan is what a merge will do.
type Plan struct {
	// From leaves the course, and Into gets their work.
	From, Into Student
	// SignInMoves says that From's password or other way to sign in will lead to Into.
	SignInMoves bool
	// Collisions has a sentence for each thing that both have, on how it is settled.
	Collisions []string

	member     query.SetMemberParams
	identities []query.ListIdentitiesRow
	drafts     []query.ListDraftsRow
	overruled  []query.DropOverrideParams
	extensions []query.SetExtensionParams
}

// Plan tells a course's staff what Merge would do now.
func (s *Store) Plan(ctx context.Context, who account.Person, courseID, fromID, intoID int64) (Plan, error) {
	in, err := s.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return Plan{}, err
	}
	return plan(ctx, query.New(s.db), in, fromID, intoID)
}

func plan(ctx context.Context, q *query.Queries, in course.Course, fromID, intoID int64) (p Plan, err error) {
	if p.From, err = findStudent(ctx, q, in, fromID); err != nil {
		return Plan{}, err
	}
	if fromID == intoID {
		return Plan{}, classroom.Errorf(classroom.Invalid, "Choose another student: nobody can be merged into themselves.")
	}
	if p.Into, err = findStudent(ctx, q, in, intoID); err != nil {
		return Plan{}, err
	}
	// Staff's word that two accounts are one person must not open a door to anything but their own course.
	if !p.Into.Elsewhere {
		if p.identities, err = p.From.ownIdentities(ctx, q); err != nil {
			return Plan{}, err
		}
		kept, err := q.ListIdentities(ctx, p.Into.ID)
		if err != nil {
			return Plan{}, err
		}
		// Two accounts at one provider are two people, as far as anybody can prove.
		p.identities = slices.DeleteFunc(p.identities, func(id query.ListIdentitiesRow) bool {
			return id.Kind == "oidc" && slices.ContainsFunc(kept, func(k query.ListIdentitiesRow) bool { return k.Kind == id.Kind && k.Realm == id.Realm })
		})
		p.SignInMoves = len(p.identities) > 0
	}
	p.settleMember()
	for _, settle := range []func(context.Context, *query.Queries) error{p.settleDrafts, p.settleOverrides, p.settleExtensions} {
		if err := settle(ctx, q); err != nil {
			return Plan{}, err
		}
	}
	return p, nil
}

func (p *Plan) collide(format string, args ...any) {
	p.Collisions = append(p.Collisions, fmt.Sprintf(format, args...))
}

func (p *Plan) settleMember() {
	from, into := p.From.member, p.Into.member
	either := func(label, kept, other string) string {
		if kept != "" && other != "" && !strings.EqualFold(kept, other) {
			p.collide("The %s “%s” stays, and “%s” is kept only in the log.", label, kept, other)
		}
		return cmp.Or(kept, other)
	}
	p.member = query.SetMemberParams{
		PersonID: p.Into.ID, CourseID: p.Into.Course.ID, JoinedAt: min(from.JoinedAt, into.JoinedAt),
		FirstName: either("first name", into.FirstName, from.FirstName), LastName: either("last name", into.LastName, from.LastName),
		Login: either("login", into.Login, from.Login), Email: either("e-mail address", into.Email, from.Email),
		StudentNumber: either("student number", into.StudentNumber, from.StudentNumber), CanvasID: either("Canvas ID", into.CanvasID, from.CanvasID),
	}
	if p.From.Removed {
		p.member.RemovedAt = into.RemovedAt
	} else if p.Into.Removed {
		p.collide("The account that stays had been removed from the course, and is restored.")
	}
}

// both runs a query for each of the two students.
func both[P ~place, R any](ctx context.Context, p *Plan, list func(context.Context, P) ([]R, error)) (from, into []R, err error) {
	if from, err = list(ctx, P(p.From.place())); err == nil {
		into, err = list(ctx, P(p.Into.place()))
	}
	return from, into, err
}

func (p *Plan) settleDrafts(ctx context.Context, q *query.Queries) error {
	from, into, err := both(ctx, p, q.ListDrafts)
	p.drafts = from
	var shared []string
	for _, d := range from {
		if slices.Contains(into, d) {
			shared = append(shared, d.Slug)
		}
	}
	if shared != nil {
		p.collide("Both have a draft of %s. The one typed in last stays in the editor, with any other text beside it in files that end in “.merged.txt”.", strings.Join(shared, ", "))
	}
	return err
}

func (p *Plan) settleOverrides(ctx context.Context, q *query.Queries) error {
	from, into, err := both(ctx, p, q.ListOverrides)
	for _, other := range from {
		i := slices.IndexFunc(into, func(o query.ListOverridesRow) bool { return o.ExerciseID == other.ExerciseID })
		if i < 0 {
			continue
		}
		kept, loser := into[i], p.From.ID
		if other.CreatedAt > kept.CreatedAt {
			kept, other, loser = other, kept, p.Into.ID
		}
		p.overruled = append(p.overruled, query.DropOverrideParams{PersonID: loser, ExerciseID: kept.ExerciseID})
		p.collide("Both have an override in %s. The later one, %g%%, stays, and %g%% (“%s”) is kept only in the log.", kept.Slug, kept.Score, other.Score, other.Reason)
	}
	return err
}

func (p *Plan) settleExtensions(ctx context.Context, q *query.Queries) error {
	from, into, err := both(ctx, p, q.ListExtensions)
	for _, other := range from {
		i := slices.IndexFunc(into, func(e query.ListExtensionsRow) bool { return e.AssignmentID == other.AssignmentID })
		if i < 0 {
			continue
		}
		kept := into[i]
		e := query.SetExtensionParams{
			PersonID: p.Into.ID, AssignmentID: kept.AssignmentID, DueAt: later(kept.DueAt, other.DueAt), ClosesAt: later(kept.ClosesAt, other.ClosesAt),
			ExtraAttempts: max(kept.ExtraAttempts, other.ExtraAttempts), Reason: kept.Reason,
		}
		if !strings.Contains(kept.Reason, other.Reason) {
			e.Reason = strings.TrimPrefix(kept.Reason+"; "+other.Reason, "; ")
		}
		p.extensions = append(p.extensions, e)
		due := ""
		if e.DueAt.Valid {
			due = ", due " + assignment.FormatTime(time.UnixMilli(e.DueAt.Int64), p.Into.Course.Zone())
		}
		p.collide("Both have an extension in “%s”. They become one with the more generous of each limit%s.", kept.Title, due)
	}
	return err
}

func later(a, b sql.NullInt64) sql.NullInt64 {
	if !a.Valid || (b.Valid && b.Int64 > a.Int64) {
		return b
	}
	return a
}
