package sandbox

import (
	"context"
	"strconv"

	"sparkler/classroom"
	"sparkler/classroom/account"
)

// Owner is the API key that a sandbox belongs to. No other key sees it, not even one of the same person's.
type Owner struct {
	Key int64
	// Person is whose key it is.
	Person   account.Person
	Operator bool
}

// Local owns the sandboxes of a program that has no keys.
var Local = Owner{Operator: true}

// name is what the owner takes turns under.
func (o Owner) name() string { return "api-key-" + strconv.FormatInt(o.Key, 10) }

// Admit returns the owner that an API key stands for. Whether its person is in mid-exam is left to the caller.
func (f *Fleet) Admit(ctx context.Context, token string) (Owner, account.Key, error) {
	key, err := f.config.Accounts.UseKey(ctx, token)
	if err != nil {
		return Owner{}, key, err
	}
	owner, err := OwnerOf(key)
	return owner, key, err
}

// OwnerOf refuses a key that may not run code. Students have no keys.
func OwnerOf(key account.Key) (Owner, error) {
	switch key.Scope {
	case account.ScopeOperator, account.ScopeFull, account.ScopeRun:
		return Owner{Key: key.ID, Person: key.Owner, Operator: key.Scope == account.ScopeOperator}, nil
	}
	return Owner{}, classroom.Errorf(classroom.Forbidden, "This API key has the scope “%s”. Sandboxes take “run” or “full”.", key.Scope)
}

// Key returns the key that the sandbox belongs to, as it is now. If that has been revoked, the sandbox ends.
func (s *Sandbox) Key(ctx context.Context) (account.Key, error) {
	key, err := s.fleet.config.Accounts.KeyByID(ctx, s.owner.Key)
	if classroom.CodeOf(err) == classroom.Unauthenticated {
		s.end(classroom.Errorf(Ended, "The sandbox %s was stopped, because its API key is revoked or suspended.", s.ID))
	}
	return key, err
}

func (f *Fleet) quota(o Owner) int {
	if o.Operator {
		return max(f.config.Quota, 0)
	}
	return max(f.config.StaffQuota, 0)
}
