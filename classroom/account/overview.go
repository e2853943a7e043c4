package account

import (
	"context"

	"sparkler/classroom/account/internal/query"
)

// Overview is what a person is shown of their own account.
type Overview struct {
	Names []Name
	Links []Link
	// HasPassword is false for somebody who has single sign-on alone.
	HasPassword bool
	// UsesCard says that the password is still the one from a sign-in card.
	UsesCard bool
	// Staff says that the person may make keys.
	Staff bool
	Keys  []Key
}

// Name is a name under which a person signs in with their password.
type Name struct {
	Name string
	// Course is the title of the course whose code goes with the name. It is empty for an administrator's name.
	Course string
	// Code is that code, if the person is on the course's staff.
	Code string
}

// Link is an account at a provider of single sign-on.
type Link struct {
	ID     int64
	Issuer string
	// Label is the address or login that the provider last gave for it.
	Label string
}

// Overview returns who's ways to sign in, and their keys.
func (r *Registry) Overview(ctx context.Context, who Person) (o Overview, err error) {
	q := query.New(r.db)
	ways, err := q.ListWays(ctx, who.ID)
	if err != nil || len(ways) == 0 {
		return Overview{}, err
	}
	for _, way := range ways {
		o.HasPassword = o.HasPassword || way.Secret != ""
		o.UsesCard = o.UsesCard || isCard(way.Secret)
		switch {
		case way.Kind == "oidc":
			o.Links = append(o.Links, Link{ID: way.ID, Issuer: way.Realm, Label: way.Label})
		case way.Kind == "password" || way.Role.Valid:
			name := Name{Name: SignInName(who.Name, way.Subject), Course: way.Title.String}
			if way.Role.String != "student" {
				name.Code = way.Code.String
			}
			o.Names = append(o.Names, name)
		}
	}
	staff, err := q.CountAsStaff(ctx, who.ID)
	if err != nil {
		return Overview{}, err
	}
	o.Staff = staff > 0
	o.Keys, err = listKeys(ctx, q, who.ID)
	return o, err
}
