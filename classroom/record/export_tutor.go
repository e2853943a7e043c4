package record

import (
	"context"
	"time"

	"sparkler/classroom/record/internal/query"
)

// addTutor has each reply as the student was shown it, without the code that was withheld.
func (a *Archive) addTutor(ctx context.Context) error {
	type exchange struct {
		Exercise string    `json:"exercise"`
		At       time.Time `json:"at"`
		Question string    `json:"question"`
		Reply    string    `json:"reply"`
		Work     string    `json:"work"`
	}
	rows, err := a.q.ListTutorExchanges(ctx, query.ListTutorExchangesParams(a.Student.place()))
	if err != nil {
		return err
	}
	exchanges := make([]exchange, len(rows))
	for i, row := range rows {
		exchanges[i] = exchange{row.Slug, moment(row.AskedAt), row.Question, row.Reply, row.Work}
	}
	return a.addJSON("tutor.json", exchanges)
}
