package term

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/db"
	"sparkler/classroom/term/internal/query"
)

// MaxTitle is the most characters in a course's title.
const MaxTitle = 200

// Settings are what an instructor chooses for a course.
type Settings struct {
	Title string
	// TimeZone is an IANA name, or the city in one. Spaces may stand for its underscores.
	TimeZone string
}

// zoneName leaves out names such as Local and posixrules, which mean something
// else on another host, and such as EST, which never changes its clocks.
var zoneName = regexp.MustCompile(`^(UTC|[A-Z][A-Za-z]{1,20}(/[A-Za-z0-9_+-]{1,30}){1,2})$`)

func findZone(name string) (*time.Location, bool) {
	name = strings.Join(strings.Fields(name), "_")
	if !zoneName.MatchString(name) {
		return nil, false
	}
	zone, err := time.LoadLocation(name)
	return zone, err == nil
}

// regions are the parts of the world whose zones are named for cities.
var regions = []string{"Europe", "America", "Asia", "Africa", "Australia", "Pacific", "Atlantic", "Indian"}

// findCity is findZone for a name that may lack its region or its capitals.
func findCity(name string) (*time.Location, bool) {
	name = strings.TrimSpace(name)
	names := []string{name, strings.ToUpper(name)}
	for _, region := range regions {
		names = append(names, region+"/"+name, region+"/"+cases.Title(language.Und).String(name))
	}
	for _, name := range names {
		if zone, known := findZone(name); known {
			return zone, true
		}
	}
	return nil, false
}

func (s Settings) clean() (Settings, error) {
	title := strings.Join(strings.Fields(s.Title), " ")
	if title == "" || utf8.RuneCountInString(title) > MaxTitle {
		return s, classroom.Errorf(classroom.Invalid, "Give the course a title of at most %d characters.", MaxTitle)
	}
	if !utf8.ValidString(title) || strings.ContainsFunc(title, unicode.IsControl) {
		return s, classroom.Errorf(classroom.Invalid, "The title has characters that are not text.")
	}
	zone, known := findCity(s.TimeZone)
	if !known {
		return s, classroom.Errorf(classroom.Invalid, "There is no time zone %.60q. Choose one from the list, such as Europe/Paris or America/New_York.", s.TimeZone)
	}
	return Settings{Title: title, TimeZone: zone.String()}, nil
}

// Update lets an instructor change a course's settings. Its dates stay the same
// moments, which a new zone's clocks show differently.
func (s *Store) Update(ctx context.Context, who account.Person, courseID int64, settings Settings) error {
	in, err := s.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return err
	}
	if settings, err = settings.clean(); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		old, err := q.FindSettings(ctx, in.ID)
		if err != nil {
			return err
		}
		var changes []string
		if old.Title != settings.Title {
			instructed, err := q.ListInstructed(ctx, who.ID)
			if err != nil {
				return err
			}
			if err := checkTitleFree(instructed, settings.Title, in.ID); err != nil {
				return err
			}
			changes = append(changes, fmt.Sprintf("Changed the title from “%s” to “%s”.", old.Title, settings.Title))
		}
		if old.TimeZone != settings.TimeZone {
			changes = append(changes, fmt.Sprintf("Changed the time zone from %s to %s.", old.TimeZone, settings.TimeZone))
		}
		if len(changes) == 0 {
			return nil
		}
		if err := q.UpdateCourse(ctx, query.UpdateCourseParams{ID: in.ID, Title: settings.Title, TimeZone: settings.TimeZone}); err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Event{CourseID: in.ID, ActorID: who.ID, Action: "course_settings", Detail: strings.Join(changes, " "), At: s.db.Now()})
	})
}

// AdoptZone gives the built-in course the zone that the first administrator's
// browser reported. Nobody typed it, so one that is unknown is passed over.
func (s *Store) AdoptZone(ctx context.Context, who account.Person, name string) error {
	if !who.Admin {
		return classroom.Errorf(classroom.Forbidden, "Only an administrator can do this.")
	}
	zone, known := findZone(name)
	if !known {
		return nil
	}
	return s.db.Write(ctx, func(tx *db.Tx) error { return query.New(tx).SetBuiltinZone(ctx, zone.String()) })
}
