package comment

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/comment/internal/query"
	"sparkler/classroom/db"
	"sparkler/exercises"
)

// maxQuoted is the most characters of a comment that the audit log repeats.
const maxQuoted = 300

// Add lets staff comment on a line of a submission, and returns the comment's
// ID. The same words from the same person on the same line are stored once.
func (s *Store) Add(ctx context.Context, who account.Person, submissionID int64, file string, line int, body string) (id int64, err error) {
	err = s.change(ctx, who, submissionID, func(m margin) error {
		if err := m.checkLine(file, line); err != nil {
			return err
		}
		body, err := cleanBody(body)
		if err != nil {
			return err
		}
		for _, c := range m.comments {
			if c.Editable && c.File == file && c.Line == line && c.Body == body {
				id = c.ID
				return nil
			}
		}
		if len(m.comments) >= maxComments {
			return classroom.Errorf(classroom.Conflict, "A submission takes at most %d comments. Delete one first.", maxComments)
		}
		id, err = m.q.CreateComment(ctx, query.CreateCommentParams{
			SubmissionID: submissionID, File: file, Line: int64(line), Body: body, ForMarking: m.submission.Marked,
			AuthorID: sql.NullInt64{Int64: who.ID, Valid: true}, Now: m.event.At.UnixMilli(),
		})
		if err != nil {
			return err
		}
		return m.record(ctx, "comment", fmt.Sprintf("Commented on %s: %s", m.place(file, line), quote(body)))
	})
	return id, err
}

// Edit lets its author change a comment.
func (s *Store) Edit(ctx context.Context, who account.Person, submissionID, id int64, body string) error {
	return s.change(ctx, who, submissionID, func(m margin) error {
		old, err := m.find(id)
		if err != nil {
			return err
		}
		if !old.Editable {
			return classroom.Errorf(classroom.Forbidden, "Only its author can edit a comment.")
		}
		body, err := cleanBody(body)
		if err != nil || body == old.Body {
			return err
		}
		now := sql.NullInt64{Int64: m.event.At.UnixMilli(), Valid: true}
		if err := m.q.EditComment(ctx, query.EditCommentParams{ID: id, Body: body, Now: now}); err != nil {
			return err
		}
		return m.record(ctx, "comment_edit", fmt.Sprintf("Changed a comment on %s from %s to %s", m.place(old.File, old.Line), quote(old.Body), quote(body)))
	})
}

// Delete lets its author or an instructor remove a comment, and returns what it was.
func (s *Store) Delete(ctx context.Context, who account.Person, submissionID, id int64) (old Comment, err error) {
	err = s.change(ctx, who, submissionID, func(m margin) (err error) {
		if old, err = m.find(id); err != nil {
			return err
		}
		if !old.Deletable {
			return classroom.Errorf(classroom.Forbidden, "Only its author or an instructor can delete a comment.")
		}
		if err := m.q.DeleteComment(ctx, id); err != nil {
			return err
		}
		return m.record(ctx, "comment_delete", fmt.Sprintf("Deleted a comment on %s: %s", m.place(old.File, old.Line), quote(old.Body)))
	})
	return old, err
}

// margin is one submission with its comments, inside a write by its course's staff.
type margin struct {
	tx           *db.Tx
	q            *query.Queries
	submissionID int64
	submission   query.FindSubmissionRow
	comments     []Comment
	event        audit.Event
}

func (s *Store) change(ctx context.Context, who account.Person, submissionID int64, do func(margin) error) error {
	return s.db.Write(ctx, func(tx *db.Tx) (err error) {
		m := margin{tx: tx, q: query.New(tx), submissionID: submissionID}
		m.submission, err = m.q.FindSubmission(ctx, query.FindSubmissionParams{Viewer: who.ID, ID: submissionID})
		if errors.Is(err, sql.ErrNoRows) {
			return classroom.Errorf(classroom.NotFound, "There is no such submission in a course that you teach.")
		}
		if err != nil {
			return err
		}
		if m.comments, err = list(ctx, m.q, who, submissionID); err != nil {
			return err
		}
		m.event = audit.Event{CourseID: m.submission.CourseID, ActorID: who.ID, SubjectID: m.submission.PersonID, At: s.db.Now()}
		return do(m)
	})
}

func (m margin) find(id int64) (Comment, error) {
	if i := slices.IndexFunc(m.comments, func(c Comment) bool { return c.ID == id }); i >= 0 {
		return m.comments[i], nil
	}
	return Comment{}, classroom.Errorf(classroom.NotFound, "There is no such comment. It may have been deleted.")
}

func (m margin) checkLine(file string, line int) error {
	var files []exercises.File
	if err := json.Unmarshal([]byte(m.submission.Files), &files); err != nil {
		return fmt.Errorf("read the files of submission %d: %w", m.submissionID, err)
	}
	i := slices.IndexFunc(files, func(f exercises.File) bool { return f.Name == file })
	if i < 0 {
		return classroom.Errorf(classroom.Invalid, "This submission has no file %.80q.", file)
	}
	if lines, _ := Lines(files[i].Content); line < 1 || line > len(lines) {
		return classroom.Errorf(classroom.Invalid, "Choose a line of %s from 1 to %d.", file, len(lines))
	}
	return nil
}

func (m margin) place(file string, line int) string {
	return fmt.Sprintf("line %d of %s in submission #%d (%s)", line, file, m.submissionID, m.submission.Slug)
}

func (m margin) record(ctx context.Context, action, detail string) error {
	m.event.Action, m.event.Detail = action, detail
	return audit.Record(ctx, m.tx, m.event)
}

func cleanBody(body string) (string, error) {
	body = strings.TrimSpace(lineEnds.Replace(body))
	switch length := utf8.RuneCountInString(body); {
	case length == 0:
		return "", classroom.Errorf(classroom.Invalid, "The comment is empty. Write something, or cancel.")
	case length > MaxBody:
		return "", classroom.Errorf(classroom.Invalid, "A comment has at most %d characters, and this one has %d.", MaxBody, length)
	case !utf8.ValidString(body) || strings.ContainsRune(body, 0):
		return "", classroom.Errorf(classroom.Invalid, "The comment has bytes that are not text.")
	}
	return body, nil
}

func quote(body string) string {
	if letters := []rune(body); len(letters) > maxQuoted {
		body = string(letters[:maxQuoted]) + "…"
	}
	return "“" + body + "”"
}
