package judge0

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/web/door"
)

const (
	// maxWait is how long wait=true holds its answer. The submission then goes on without the caller.
	maxWait = 10 * time.Minute
	maxPage = 100
)

func (s server) create(c echo.Context) error {
	shown, err := readView(c)
	if err != nil {
		return err
	}
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	r, wrong := parse(fields, shown.encoded, s.installed())
	if wrong != nil {
		return c.JSON(http.StatusUnprocessableEntity, wrong)
	}
	added, err := s.queue(c, r)
	if err != nil {
		return err
	}
	made := added[0]
	if c.QueryParam("wait") != "true" {
		return c.JSON(http.StatusCreated, map[string]string{"token": made.token})
	}
	select {
	case <-made.done:
	case <-time.After(maxWait):
		return c.JSON(http.StatusCreated, map[string]any{"token": made.token, "status": inQueue.described()})
	case <-c.Request().Context().Done():
		return c.Request().Context().Err()
	}
	answer, err := shown.of(*made)
	if err != nil {
		answer = map[string]any{"token": made.token, "error": err.Error()}
	}
	return c.JSON(http.StatusCreated, answer)
}

func checkBatch(size int) error {
	if size == 0 {
		return classroom.Errorf(classroom.Invalid, "there should be at least one submission in a batch")
	}
	if size > maxBatch {
		return classroom.Errorf(classroom.Invalid, "number of submissions in a batch should be less than or equal to %d", maxBatch)
	}
	return nil
}

func (s server) createBatch(c echo.Context) error {
	var batch struct {
		Submissions []map[string]any `json:"submissions"`
	}
	if err := cmp.Or(door.ReadJSON(c, &batch), checkBatch(len(batch.Submissions))); err != nil {
		return err
	}
	answers, installed := make([]any, len(batch.Submissions)), s.installed()
	var valid []*request
	for i, fields := range batch.Submissions {
		if r, wrong := parse(fields, isEncoded(c), installed); wrong != nil {
			answers[i] = wrong
		} else {
			valid = append(valid, r)
		}
	}
	if valid == nil {
		return c.JSON(http.StatusUnprocessableEntity, answers)
	}
	added, err := s.queue(c, valid...)
	if err != nil {
		return err
	}
	for i := range answers {
		if answers[i] == nil {
			answers[i], added = map[string]string{"token": added[0].token}, added[1:]
		}
	}
	return c.JSON(http.StatusCreated, answers)
}

func (s server) queue(c echo.Context, requests ...*request) ([]*submission, error) {
	owner, start := door.Owner(c), door.Background(c)
	added, workers, err := s.store.add(owner, requests...)
	for range workers {
		start(func(ctx context.Context) {
			for next := s.store.next(owner); next != nil; next = s.store.next(owner) {
				judged := result{status: internalError, message: "The server is stopping."}
				if ctx.Err() == nil {
					judged = s.judge(ctx, owner, next.request)
				}
				s.store.finish(next, judged)
				if next.callback == "" {
					s.store.release(next)
					continue
				}
				start(func(ctx context.Context) {
					defer s.store.release(next)
					s.callBack(ctx, next)
				})
			}
		})
	}
	return added, err
}

func (s server) show(c echo.Context) error {
	shown, err := readView(c)
	if err != nil {
		return err
	}
	found, err := s.named(c)
	if err != nil {
		return err
	}
	answer, err := shown.of(found)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, answer)
}

func (s server) named(c echo.Context) (submission, error) {
	found, ok := s.store.get(door.Owner(c), path.Base(c.Request().URL.Path))
	if !ok {
		return found, classroom.Errorf(classroom.NotFound, "You have no submission with this token. Results are kept for a day at most, and not over a restart.")
	}
	return found, nil
}

func (s server) showBatch(c echo.Context) error {
	tokens := strings.FieldsFunc(cmp.Or(c.Request().Header.Get("tokens"), c.QueryParam("tokens")), func(r rune) bool { return r == ',' || r == ' ' })
	shown, err := readView(c)
	if err = cmp.Or(err, checkBatch(len(tokens))); err != nil {
		return err
	}
	answers := make([]map[string]any, len(tokens))
	for i, token := range tokens {
		if found, ok := s.store.get(door.Owner(c), token); ok {
			if answers[i], err = shown.of(found); err != nil {
				return err
			}
		}
	}
	return c.JSON(http.StatusOK, map[string]any{"submissions": answers})
}

func (s server) list(c echo.Context) error {
	shown, err := readView(c)
	if err != nil {
		return err
	}
	page, err := strconv.Atoi(cmp.Or(c.QueryParam("page"), "1"))
	if err != nil || page < 1 {
		return classroom.Errorf(classroom.Invalid, "invalid page: %.20s", c.QueryParam("page"))
	}
	size, err := strconv.Atoi(cmp.Or(c.QueryParam("per_page"), "20"))
	if err != nil || size < 1 {
		return classroom.Errorf(classroom.Invalid, "invalid per_page: %.20s", c.QueryParam("per_page"))
	}
	size = min(size, maxPage)
	all, answers := s.store.all(door.Owner(c)), []map[string]any{}
	pages := (len(all) + size - 1) / size
	first := min(min(page-1, pages)*size, len(all))
	for _, found := range all[first:min(first+size, len(all))] {
		answer, err := shown.of(found)
		if err != nil {
			return err
		}
		answers = append(answers, answer)
	}
	meta := map[string]any{"current_page": page, "next_page": nil, "prev_page": nil, "total_pages": pages, "total_count": len(all)}
	if page < pages {
		meta["next_page"] = page + 1
	}
	if page > 1 {
		meta["prev_page"] = page - 1
	}
	return c.JSON(http.StatusOK, map[string]any{"submissions": answers, "meta": meta})
}

func (s server) remove(c echo.Context) error {
	shown, err := readView(c)
	if err != nil {
		return err
	}
	found, err := s.named(c)
	if err != nil {
		return err
	}
	if now := found.result.status; now <= processing {
		return classroom.Errorf(classroom.Invalid, "submission cannot be deleted because its status is %d (%s)", now, descriptions[now-inQueue])
	}
	s.store.remove(found.owner, found.token)
	shown.encoded = true
	answer, _ := shown.of(found) // Anything can be shown in base64.
	return c.JSON(http.StatusOK, answer)
}
