package record

import (
	"context"
	"encoding/json"
	"time"

	"sparkler/classroom/draft"
	"sparkler/classroom/record/internal/query"
)

func (a *Archive) addMessages(ctx context.Context) error {
	type message struct {
		Exercise string    `json:"exercise"`
		At       time.Time `json:"at"`
		By       string    `json:"by,omitempty"`
		About    string    `json:"about,omitempty"`
		Text     string    `json:"text"`
		ReadAt   time.Time `json:"read_at,omitzero"`
	}
	rows, err := a.q.ListMessages(ctx, query.ListMessagesParams(a.Student.place()))
	if err != nil {
		return err
	}
	messages := make([]message, len(rows))
	for i, row := range rows {
		messages[i] = message{row.Slug, moment(row.CreatedAt), row.Author.String, row.About, row.Body, optionalMoment(row.ReadAt)}
	}
	if err := a.addJSON("messages.json", messages); err != nil {
		return err
	}
	if err := a.addDraftComments(ctx); err != nil {
		return err
	}
	return a.addQuestions(ctx)
}

func (a *Archive) addDraftComments(ctx context.Context) error {
	type comment struct {
		Exercise   string    `json:"exercise"`
		File       string    `json:"file"`
		Line       int       `json:"line"`
		Code       string    `json:"code"`
		At         time.Time `json:"at"`
		By         string    `json:"by,omitempty"`
		Text       string    `json:"text"`
		ResolvedAt time.Time `json:"resolved_at,omitzero"`
	}
	rows, err := a.q.ListDraftComments(ctx, query.ListDraftCommentsParams(a.Student.place()))
	if err != nil {
		return err
	}
	comments := make([]comment, len(rows))
	for i, row := range rows {
		var pin draft.Pin
		if err := json.Unmarshal([]byte(row.Pin), &pin); err != nil {
			return err
		}
		comments[i] = comment{row.Slug, pin.File, pin.Line, pin.Quote, moment(row.CreatedAt), row.Author.String, row.Body, optionalMoment(row.ResolvedAt)}
	}
	return a.addJSON("comments.json", comments)
}

func (a *Archive) addQuestions(ctx context.Context) error {
	type question struct {
		At   time.Time `json:"at"`
		Text string    `json:"text"`
	}
	rows, err := a.q.ListQuestions(ctx, query.ListQuestionsParams(a.Student.place()))
	if err != nil {
		return err
	}
	questions := make([]question, len(rows))
	for i, row := range rows {
		questions[i] = question{moment(row.RaisedAt), row.Question}
	}
	return a.addJSON("questions.json", questions)
}
