package record

import (
	"archive/zip"
	"context"
	"database/sql"
	_ "embed" // for about
	"encoding/json"
	"io"
	"strings"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/record/internal/query"
)

//go:embed about.txt
var about string

// Archive is one student's data, cleared for export.
type Archive struct {
	Student Student

	db   *db.DB
	q    *query.Queries
	plan *assignment.Plan
	now  time.Time
	zip  *zip.Writer
	// withholding says that addWork left out a score, and holdingMarks that it left out an exercise's marks.
	withholding, holdingMarks bool
}

// Export notes in the log that an instructor takes a student's data, and returns it for writing.
func (s *Store) Export(ctx context.Context, who account.Person, courseID, personID int64) (*Archive, error) {
	a := &Archive{db: s.db, q: query.New(s.db), now: s.db.Now()}
	err := s.write(ctx, s.courses.AsInstructor, who, courseID, func(tx *db.Tx, in course.Course) (err error) {
		if a.Student, err = findStudent(ctx, query.New(tx), in, personID); err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Event{
			CourseID: in.ID, ActorID: who.ID, SubjectID: personID, Action: "export", Detail: "Downloaded all of the student's data.", At: a.now,
		})
	})
	if err != nil {
		return nil, err
	}
	if a.plan, err = assignment.New(s.db, s.courses).PlanFor(ctx, who, a.Student.Course, personID); err != nil {
		return nil, err
	}
	return a, nil
}

// Write streams the archive as a zip file that is fit to hand to the student. After
// an error it lacks its directory, so that a part cannot be taken for the whole.
func (a *Archive) Write(ctx context.Context, w io.Writer) error {
	a.zip = zip.NewWriter(w)
	if err := a.addText("README.txt", about); err != nil {
		return err
	}
	for _, add := range []func(context.Context) error{a.addProfile, a.addWork, a.addDrafts, a.addProjects, a.addActivity, a.addMessages, a.addTutor, a.addExtensions, a.addExams, a.addLMS, a.addTraces, a.addLog} {
		if err := add(ctx); err != nil {
			return err
		}
	}
	return a.zip.Close()
}

// create starts a file. Slugs and programs' file names were checked when they were stored, and cannot leave their folder.
func (a *Archive) create(name string) (io.Writer, error) {
	return a.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: a.now})
}

func (a *Archive) addText(name, text string) error {
	w, err := a.create(name)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

func (a *Archive) addJSON(name string, value any) error {
	w, err := a.create(name)
	if err != nil {
		return err
	}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(value)
}

func moment(millis int64) time.Time { return time.UnixMilli(millis).UTC() }

func optionalMoment(millis sql.NullInt64) time.Time {
	if !millis.Valid {
		return time.Time{}
	}
	return moment(millis.Int64)
}

func (a *Archive) addProfile(ctx context.Context) error {
	type signIn struct {
		Kind  string    `json:"kind"`
		Name  string    `json:"name"`
		Since time.Time `json:"since"`
	}
	s, m := a.Student, a.Student.member
	sections, err := a.q.ListSections(ctx, query.ListSectionsParams(s.place()))
	if err != nil {
		return err
	}
	identities, err := a.q.ListIdentities(ctx, s.ID)
	if err != nil {
		return err
	}
	var signIns []signIn
	for _, id := range identities {
		if !s.Elsewhere || s.isNameHere(id) {
			signIns = append(signIns, signIn{id.Kind, id.Subject, moment(id.CreatedAt)})
		}
	}
	return a.addJSON("profile.json", struct {
		Name       string    `json:"name"`
		Course     string    `json:"course"`
		First      string    `json:"first_name,omitempty"`
		Last       string    `json:"last_name,omitempty"`
		Login      string    `json:"login,omitempty"`
		Email      string    `json:"email,omitempty"`
		Number     string    `json:"student_number,omitempty"`
		CanvasID   string    `json:"canvas_id,omitempty"`
		Sections   []string  `json:"sections,omitempty"`
		SignIns    []signIn  `json:"sign_ins,omitempty"`
		JoinedAt   time.Time `json:"joined_at"`
		RemovedAt  time.Time `json:"removed_at,omitzero"`
		ExportedAt time.Time `json:"exported_at"`
	}{
		s.Name, s.Course.Title, m.FirstName, m.LastName, m.Login, m.Email, m.StudentNumber, m.CanvasID,
		sections, signIns, moment(m.JoinedAt), optionalMoment(m.RemovedAt), a.now.UTC(),
	})
}

func (a *Archive) addExtensions(ctx context.Context) error {
	type extension struct {
		Assignment    string    `json:"assignment"`
		DueAt         time.Time `json:"due_at,omitzero"`
		ClosesAt      time.Time `json:"closes_at,omitzero"`
		ExtraAttempts int64     `json:"extra_attempts"`
		Reason        string    `json:"reason"`
	}
	rows, err := a.q.ListExtensions(ctx, query.ListExtensionsParams(a.Student.place()))
	if err != nil {
		return err
	}
	extensions := make([]extension, len(rows))
	for i, row := range rows {
		extensions[i] = extension{row.Title, optionalMoment(row.DueAt), optionalMoment(row.ClosesAt), row.ExtraAttempts, row.Reason}
	}
	return a.addJSON("extensions.json", extensions)
}

func (a *Archive) addLog(ctx context.Context) error {
	type entry struct {
		At     time.Time `json:"at"`
		By     string    `json:"by,omitempty"`
		Action string    `json:"action"`
		Detail string    `json:"detail"`
	}
	rows, err := a.q.ListLog(ctx, query.ListLogParams(a.Student.place()))
	if err != nil {
		return err
	}
	entries := make([]entry, len(rows))
	for i, row := range rows {
		entries[i] = entry{moment(row.CreatedAt), row.Actor.String, row.Action, row.Detail}
		// These name what the submissions earn, or quote what markers wrote.
		scores := row.Action == "regrade" || row.Action == "override"
		marks := row.Action == "mark" || row.Action == "second_look" || strings.HasPrefix(row.Action, "comment")
		if a.withholding && scores || a.holdingMarks && (scores || marks) {
			entries[i].Detail = "Withheld until all of the student's results are released."
		}
	}
	return a.addJSON("log.json", entries)
}
