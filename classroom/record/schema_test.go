package record_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// handling states what becomes of a table's rows about a student.
type handling struct{ merge, export, erase string }

const (
	// moved is checked: a merge leaves as many rows as there were.
	moved    = "moved"
	deleted  = "deleted"
	unsigned = "kept, without its author"
	asStaff  = "left out: it is work as one of the staff"
	secret   = "left out: it is a secret"
)

// handlings has each column that names a person, and each that ties a row to such a row.
var handlings = map[string]handling{
	"member.person_id":              {"blanks are filled, and the rest is logged", "profile.json", deleted},
	"identity.person_id":            {moved, "profile.json, without the secret", deleted},
	"section_member.person_id":      {"united", "profile.json", deleted},
	"session.person_id":             {"ended with the account", secret, deleted},
	"api_key.person_id":             {"ended with the account", secret, deleted},
	"recovery_link.person_id":       {"ended with the account", secret, deleted},
	"submission.person_id":          {moved, "submissions/", deleted},
	"result.submission_id":          {moved, "submission.json", deleted},
	"earlier_result.submission_id":  {moved, "submission.json", deleted},
	"line_comment.submission_id":    {moved, "submission.json", deleted},
	"mark.submission_id":            {moved, "submission.json", deleted},
	"mark_item.submission_id":       {moved, "submission.json", deleted},
	"second_look.submission_id":     {moved, "submission.json", deleted},
	"allotment.person_id":           {"moved where the other has none", "left out: it only says who is to mark", deleted},
	"regrade_trial.submission_id":   {moved, "left out: it is a preview, and no result", deleted},
	"regrade_outcome.submission_id": {moved, "left out: it follows from the results", deleted},
	"progress.person_id":            {"worked out again", "left out: it follows from the results", deleted},
	"draft.person_id":               {"moved, or joined to the other", "drafts/", deleted},
	"project.person_id":             {moved, "projects/, without the link", "deleted with the account"},
	"draft.project_id":              {"moved with the account", "projects/", "deleted with the account"},
	"draft_edit.draft_id":           {"joined into one log", "history.jsonl", deleted},
	"draft_edit.author_id":          {"credited to the other in their own drafts", "history.jsonl", "deleted with the draft"},
	"draft_checkpoint.draft_id":     {"made again", "left out: it follows from the edits", deleted},
	"draft_origin.draft_id":         {"joined", "oldest/", deleted},
	"activity.person_id":            {moved, "runs/", deleted},
	"live_message.person_id":        {moved, "messages.json", deleted},
	"tutor_exchange.person_id":      {moved, "tutor.json, without withheld code", deleted},
	"draft_comment.person_id":       {moved, "comments.json", deleted},
	"raised_hand.person_id":         {"moved where the other has none", "questions.json", deleted},
	"seen_version.person_id":        {"moved where the other has none", "left out: it only says whether a notice was shown", deleted},
	"open_hint.person_id":           {"moved where the other has none", "left out: it only counts the hints that failures opened", deleted},
	"score_override.person_id":      {"the later stays, and the other is logged", "grades.json", deleted},
	"extra_time.person_id":          {"the greater stays", "exams.json", deleted},
	"sitting.person_id":             {"one from the earlier start to the later end", "exams.json", deleted},
	"seat.sitting_id":               {"stays with its sitting", secret, deleted},
	"collected.submission_id":       {moved, "exams.json", deleted},
	"late_work.person_id":           {moved, "exams.json", deleted},
	"extension.person_id":           {"the more generous of each limit", "extensions.json", deleted},
	"trace.person_id":               {moved, "assistant.json, without the steps", deleted},
	"lti_user.person_id":            {"moved where the other has none", "lms.json", deleted},
	"lti_score.user_id":             {"worked out again", "left out: it follows from the grades", deleted},
	"audit_entry.subject_id":        {"moved, and one is added", "log.json", deleted},

	"audit_entry.actor_id":       {"credited to the other", asStaff, unsigned},
	"line_comment.author_id":     {moved, asStaff, unsigned},
	"score_override.author_id":   {"credited to the other", asStaff, unsigned},
	"mark.author_id":             {moved, asStaff, unsigned},
	"second_look.author_id":      {moved, asStaff, unsigned},
	"allotment.marker_id":        {deleted, asStaff, deleted},
	"version_author.author_id":   {moved, asStaff, unsigned},
	"live_message.author_id":     {moved, asStaff, unsigned},
	"draft_comment.author_id":    {moved, asStaff, unsigned},
	"raised_hand.helper_id":      {"put back in the queue", asStaff, "put back in the queue"},
	"presenter.person_id":        {deleted, asStaff, deleted},
	"errand.person_id":           {deleted, asStaff, deleted},
	"invitation.author_id":       {deleted, asStaff, deleted},
	"unsaved_exercise.person_id": {"moved where the other has none", asStaff, deleted},
}

// references maps each "table.column" that leads to a person to the table that it refers to.
func (s *school) references() map[string]string {
	links := s.column(`SELECT t.name || '.' || k."from" || ' ' || k."table"
		FROM sqlite_schema AS t, pragma_foreign_key_list(t.name) AS k WHERE t.type = 'table'
		UNION SELECT t.name || '.' || c.name || ' person' FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
		WHERE t.type = 'table' AND c.name IN ('person_id', 'author_id', 'actor_id', 'subject_id', 'owner_id', 'student_id')`)
	found, personal := map[string]string{}, map[string]bool{"person": true}
	for before := -1; before != len(found); {
		before = len(found)
		for _, link := range links {
			if column, target, _ := strings.Cut(link, " "); personal[target] {
				found[column], personal[tableOf(column)] = target, true
			}
		}
	}
	return found
}

func tableOf(column string) string { return column[:strings.Index(column, ".")] }

// mentions counts, for each column that names a person, the rows in which it names this one.
func (s *school) mentions(person int64) map[string]string {
	counts := map[string]string{}
	for column, target := range s.references() {
		if target == "person" {
			counts[column] = s.column("SELECT count(*) FROM "+tableOf(column)+" WHERE "+column+" = ?", person)[0]
		}
	}
	return counts
}

func (s *school) sizes() map[string]string {
	counts := map[string]string{}
	for column := range s.references() {
		counts[column] = s.column("SELECT count(*) FROM " + tableOf(column))[0]
	}
	return counts
}

func TestEveryTableThatRefersToAPersonHasItsHandling(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	ada := s.student("Ada", 40)
	references, mentions, sizes := s.references(), s.mentions(ada.ID), s.sizes()
	for _, column := range slices.Sorted(maps.Keys(references)) {
		if h := handlings[column]; h.merge == "" || h.export == "" || h.erase == "" {
			t.Errorf("%s refers to %s: handle it in merge, export and erase, and state how in handlings", column, references[column])
		}
		if mentions[column] == "0" || sizes[column] == "0" {
			t.Errorf("%s is not tested: give it a row in testdata/student.sql", column)
		}
	}
	for column := range handlings {
		if references[column] == "" {
			t.Errorf("%s has a handling, but does not refer to a person", column)
		}
	}
}
