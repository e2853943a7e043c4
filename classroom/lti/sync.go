package lti

import (
	"context"
	"errors"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
)

const (
	// syncAfterFailure is the pause before a sync that failed is tried again.
	syncAfterFailure = 6 * time.Hour
	// maxPerWrite keeps a large roster from holding up other writes.
	maxPerWrite = 100
)

// Synced counts the students whom a sync tied to the LMS, and the people whom it removed.
type Synced struct{ Added, Removed int }

// Sync lets an instructor read an LMS course's roster and columns now. Only this removes people.
func (o *Outbox) Sync(ctx context.Context, who account.Person, courseID, contextID int64) (Synced, error) {
	in, err := o.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return Synced{}, err
	}
	contexts, err := query.New(o.db).ListContexts(ctx, in.ID)
	if err != nil {
		return Synced{}, err
	}
	i := slices.IndexFunc(contexts, func(c query.LtiContext) bool { return c.ID == contextID })
	if i < 0 {
		return Synced{}, errNoContext
	}
	if err := o.syncs.Take(who.Owner()); err != nil {
		return Synced{}, err
	}
	return o.sync(ctx, contexts[i], true)
}

// SyncDue reads the rosters and columns whose time has come. It finds students
// who never launch, and columns whose link nobody has opened.
func (o *Outbox) SyncDue(ctx context.Context) error {
	due, err := query.New(o.db).ListContextsToSync(ctx, o.now())
	if err != nil {
		return err
	}
	for _, in := range due {
		if _, failure := o.sync(ctx, in, false); classroom.CodeOf(failure) == classroom.Internal {
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (o *Outbox) sync(ctx context.Context, in query.LtiContext, remove bool) (done Synced, err error) {
	p, err := o.Platform(ctx, in.PlatformID)
	if err != nil {
		return done, err
	}
	if in.RosterUrl != "" {
		done, err = o.syncRoster(ctx, p, in, remove)
	} else if remove {
		err = &Setback{Reason: "The LMS offers no roster. Its administrator can turn on Names and Role Provisioning for this tool; then open an activity again."}
	}
	if in.ColumnsUrl != "" {
		err = errors.Join(err, o.syncColumns(ctx, p, in))
	}
	if setback, ok := errors.AsType[*Setback](err); ok {
		err = classroom.Errorf(classroom.Unavailable, "%s", setback.Reason)
	}
	note := query.NoteSyncParams{ID: in.ID, SyncedAt: optional(o.now())}
	if err != nil {
		note.SyncedAt, note.SyncAt, note.Problem = in.SyncedAt, optional(o.now()+syncAfterFailure.Milliseconds()), "Sparkler failed. Its log has the cause."
		if shown, ok := errors.AsType[*classroom.Error](err); ok {
			note.Problem = shown.Message
		}
	}
	return done, errors.Join(err, o.db.Write(ctx, func(tx *db.Tx) error { return query.New(tx).NoteSync(ctx, note) }))
}

// whileConnected writes, unless the LMS course was disconnected while its answer was on the way.
func (o *Outbox) whileConnected(ctx context.Context, in query.LtiContext, write func(*db.Tx) error) error {
	return o.db.Write(ctx, func(tx *db.Tx) error {
		now, err := query.New(tx).FindContextByID(ctx, in.ID)
		if err != nil {
			return err
		}
		if now.Connected == 0 {
			return errNoContext
		}
		return write(tx)
	})
}

func (o *Outbox) syncColumns(ctx context.Context, p Platform, in query.LtiContext) error {
	columns, err := o.calls.Columns(ctx, p, in.ColumnsUrl)
	if err != nil {
		return err
	}
	return o.whileConnected(ctx, in, func(tx *db.Tx) error {
		q := query.New(tx)
		known, err := q.ListColumns(ctx, in.ID)
		if err != nil {
			return err
		}
		for _, column := range columns {
			// What a launch has said of a column stands.
			if slices.ContainsFunc(known, func(k query.LtiColumn) bool { return k.Url == column.URL }) {
				continue
			}
			if _, err := aim(ctx, q, in, column.Target, column.URL); err != nil && classroom.CodeOf(err) != classroom.NotFound {
				return err
			}
		}
		return nil
	})
}

// syncRoster changes no role, and keeps staff who are listed in any: Moodle's roster calls a non-editing teacher a learner.
func (o *Outbox) syncRoster(ctx context.Context, p Platform, in query.LtiContext, remove bool) (done Synced, err error) {
	// Whoever first launches while the roster is on its way is not among these, and stays.
	before, err := query.New(o.db).ListUsers(ctx, in.ID)
	if err != nil {
		return done, err
	}
	users, err := o.calls.Roster(ctx, p, in.RosterUrl)
	if err != nil {
		return done, err
	}
	listed := map[string]bool{}
	for _, u := range users {
		listed[u.Subject] = true
	}
	if len(listed) == 0 {
		return done, &Setback{Reason: "The LMS listed nobody, not even the staff, so nothing was changed."}
	}
	for some := range slices.Chunk(slices.DeleteFunc(users, func(u User) bool { return u.Role != course.Student }), maxPerWrite) {
		err := o.whileConnected(ctx, in, func(tx *db.Tx) error {
			e := o.enrolment(tx, in)
			for _, u := range some {
				added, err := e.enrol(ctx, u)
				if err != nil {
					return err
				}
				if added {
					done.Added++
				}
			}
			return nil
		})
		if err != nil {
			return done, err
		}
	}
	if !remove {
		return done, nil
	}
	err = o.whileConnected(ctx, in, func(tx *db.Tx) error {
		for _, user := range slices.DeleteFunc(before, func(u query.LtiUser) bool { return listed[u.Subject] }) {
			removed, err := o.enrolment(tx, in).drop(ctx, user)
			if err != nil {
				return err
			}
			if removed {
				done.Removed++
			}
		}
		return nil
	})
	return done, err
}
