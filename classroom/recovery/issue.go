package recovery

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/recovery/internal/query"
)

var errNotAdmin = classroom.Errorf(classroom.Forbidden, "Only an administrator can recover staff's accounts.")

// ForAdministrator makes a link for the administrator with a name, which may be
// empty where there is only one. It is for whoever can open the data folder.
func (s *Store) ForAdministrator(ctx context.Context, name string) (link Link, err error) {
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		admins, err := query.New(tx).ListAdministrators(ctx)
		if err != nil {
			return err
		}
		var names []string
		for _, admin := range admins {
			names = append(names, strconv.Quote(admin.Name))
		}
		list := strings.Join(names, "\n  ")
		named := slices.DeleteFunc(admins, func(admin query.ListAdministratorsRow) bool {
			return name != "" && account.FoldName(admin.Name) != account.FoldName(name)
		})
		switch {
		case len(names) == 0:
			return classroom.Errorf(classroom.NotFound, "this data folder has no administrator yet: check --data, or start the server and open the link that it prints")
		case len(named) == 0:
			return classroom.Errorf(classroom.NotFound, "no administrator is named %q. There are:\n  %s", name, list)
		case len(named) > 1:
			return classroom.Errorf(classroom.Invalid, "there are several administrators. Name one of:\n  %s", list)
		}
		link, err = s.save(ctx, tx, account.Person{ID: named[0].ID, Name: named[0].Name, Admin: true}, adminLinkLife)
		return err
	})
	return link, err
}

// Colleague is an instructor or assistant who is no administrator.
type Colleague struct {
	account.Person
	Posts []Post
}

// Post is a role in a course.
type Post struct{ Role, Course string }

// Staff returns, by name, those for whom ForStaff makes links. It is for administrators.
func (s *Store) Staff(ctx context.Context, who account.Person) (staff []Colleague, err error) {
	if !who.Admin {
		return nil, errNotAdmin
	}
	rows, err := query.New(s.db).ListStaff(ctx, 0)
	for _, row := range rows {
		if len(staff) == 0 || staff[len(staff)-1].ID != row.ID {
			staff = append(staff, Colleague{Person: account.Person{ID: row.ID, Name: row.Name}})
		}
		last := &staff[len(staff)-1]
		last.Posts = append(last.Posts, Post{row.Role, row.Title})
	}
	return staff, err
}

// ForStaff makes a link for an instructor or assistant. It is for administrators.
func (s *Store) ForStaff(ctx context.Context, who account.Person, personID int64) (link Link, err error) {
	if !who.Admin {
		return Link{}, errNotAdmin
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		posts, err := query.New(tx).ListStaff(ctx, personID)
		if err != nil {
			return err
		}
		if len(posts) == 0 || personID == 0 {
			return classroom.Errorf(classroom.NotFound, "That person is not an instructor or assistant. A student gets a new sign-in card on the People page.")
		}
		if link, err = s.save(ctx, tx, account.Person{ID: personID, Name: posts[0].Name}, staffLinkLife); err != nil {
			return err
		}
		return s.record(ctx, tx, who, posts, "Made a link that sets a new password.")
	})
	return link, err
}
