package record

import (
	"context"

	"sparkler/classroom/record/internal/query"
)

func (a *Archive) addLMS(ctx context.Context) error {
	type user struct {
		Issuer  string `json:"lms"`
		Title   string `json:"course"`
		Subject string `json:"user_id"`
	}
	rows, err := a.q.ListLMSUsers(ctx, query.ListLMSUsersParams(a.Student.place()))
	if err != nil {
		return err
	}
	users := make([]user, len(rows))
	for i, row := range rows {
		users[i] = user(row)
	}
	return a.addJSON("lms.json", users)
}
