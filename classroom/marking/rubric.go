package marking

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/marking/internal/query"
)

// MaxItems is the most items in a rubric.
const MaxItems = 50

// Rubric is how an exercise is marked.
type Rubric struct {
	OutOf float64
	// FromFull says that a mark starts at OutOf, and not at 0.
	FromFull bool
	// Share is the percentage of a score that the mark gives. It is 100 with no tests.
	Share                            float64
	Anonymous, SecondLooks, Released bool
	Items                            []Item
	salt                             string
}

// Item is something that a marker ticks.
type Item struct {
	ID     int64
	Title  string
	Points float64
}

func (i Item) String() string { return fmt.Sprintf("“%s” (%s)", i.Title, Signed(i.Points)) }

func (r *Rubric) item(id int64) (Item, bool) {
	if i := slices.IndexFunc(r.Items, func(item Item) bool { return item.ID == id }); i >= 0 {
		return r.Items[i], true
	}
	return Item{}, false
}

func readRubric(ctx context.Context, q *query.Queries, e Exercise) (*Rubric, error) {
	row, err := q.FindRubric(ctx, e.ID)
	if absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r := &Rubric{
		OutOf: row.OutOf, FromFull: row.FromFull == 1, Share: row.Share,
		Anonymous: row.Anonymous == 1, SecondLooks: row.SecondLooks == 1, Released: row.Released == 1, salt: row.Salt,
	}
	if e.Untested {
		r.Share = 100
	}
	items, err := q.ListItems(ctx, e.ID)
	for _, item := range items {
		r.Items = append(r.Items, Item(item))
	}
	return r, err
}

// RubricForm is a rubric as it is typed. Stored items that it does not name stay as they are.
type RubricForm struct {
	OutOf, Share                     string
	FromFull, Anonymous, SecondLooks bool
	Items                            []ItemForm
}

// ItemForm is an item as it is typed. An ID of 0 adds one, unless it is blank.
type ItemForm struct {
	ID            int64
	Title, Points string
	Remove        bool
}

// SetRubric lets an instructor make or change a rubric, and counts the marks whose points that changed.
func (s *Store) SetRubric(ctx context.Context, who account.Person, p Place, form RubricForm) (moved int, err error) {
	err = s.write(ctx, s.courses.AsInstructor, who, p, func(c change) error {
		before, err := c.q.ListTotals(ctx, c.ID)
		if err != nil {
			return err
		}
		if err := c.store(ctx, form); err != nil {
			return err
		}
		now, err := readRubric(ctx, c.q, c.Exercise)
		if err != nil {
			return err
		}
		if err := now.check(); err != nil {
			return err
		}
		if moved, err = c.follow(ctx, before); err != nil {
			return err
		}
		switch changes := strings.Join(now.changesFrom(c.Rubric), "; "); {
		case c.Rubric == nil:
			return c.record(ctx, 0, "rubric", "Made the rubric of “%s”: %s.", c.Title, changes)
		case changes != "":
			return c.record(ctx, 0, "rubric", "Changed the rubric of “%s”: %s. Marks that changed with it: %d.", c.Title, changes, moved)
		}
		return nil
	})
	return moved, err
}

func (c change) store(ctx context.Context, form RubricForm) (err error) {
	row := query.SetRubricParams{
		ExerciseID: c.ID, Share: 100, FromFull: bit(form.FromFull), Anonymous: bit(form.Anonymous), SecondLooks: bit(form.SecondLooks), Salt: rand.Text(),
	}
	if row.OutOf, err = readNumber("The full mark", form.OutOf, 0.01, maxPoints); err != nil {
		return err
	}
	if !c.Untested {
		if row.Share, err = readNumber("The mark's share", strings.TrimSuffix(strings.TrimSpace(form.Share), "%"), 0, 100); err != nil {
			return err
		}
	}
	if len(form.Items) > 2*MaxItems {
		return errTooManyItems
	}
	if err := c.q.SetRubric(ctx, row); err != nil {
		return err
	}
	for i, item := range form.Items {
		if item.ID == 0 && strings.TrimSpace(item.Title+item.Points) == "" {
			continue
		}
		if err := c.storeItem(ctx, fmt.Sprintf("item %d", i+1), item); err != nil {
			return err
		}
	}
	return nil
}

var errTooManyItems = invalid("A rubric has at most %d items.", MaxItems)

func (c change) storeItem(ctx context.Context, which string, form ItemForm) error {
	known := false
	if c.Rubric != nil {
		_, known = c.Rubric.item(form.ID)
	}
	switch {
	case form.Remove && known:
		return c.q.DeleteItem(ctx, form.ID)
	case form.Remove:
		return nil
	case form.ID != 0 && !known:
		return classroom.Errorf(classroom.Conflict, "Somebody has just removed %s. Tick its Remove box, and save again.", which)
	}
	title, err := needText("The description of "+which, strings.Join(strings.Fields(form.Title), " "), MaxTitle)
	if err != nil {
		return err
	}
	points, err := readNumber("The points of "+which, form.Points, -maxPoints, maxPoints)
	if err != nil {
		return err
	}
	if known {
		return c.q.UpdateItem(ctx, query.UpdateItemParams{ID: form.ID, Title: title, Points: points})
	}
	return c.q.CreateItem(ctx, query.CreateItemParams{ExerciseID: c.ID, Title: title, Points: points})
}

// check refuses a rubric in which no tick could move a mark, which is a slip of the sign.
func (r *Rubric) check() error {
	adds := slices.ContainsFunc(r.Items, func(i Item) bool { return i.Points > 0 })
	takes := slices.ContainsFunc(r.Items, func(i Item) bool { return i.Points < 0 })
	switch {
	case len(r.Items) > MaxItems:
		return errTooManyItems
	case r.FromFull && adds && !takes:
		return invalid("Marks start from the full mark, and no item takes points off. Put a minus before the points of those that do.")
	case !r.FromFull && takes && !adds:
		return invalid("Marks start from zero, and no item adds points. Add one that does, or start from the full mark.")
	}
	return nil
}

// follow counts the marks that differ from before. Students may have seen released ones, so each of those is logged.
func (c change) follow(ctx context.Context, before []query.ListTotalsRow) (moved int, err error) {
	after, err := c.q.ListTotals(ctx, c.ID)
	for i := 0; i < len(before) && err == nil; i++ {
		was, is := before[i], after[i]
		if was == is {
			continue
		}
		if moved++; c.Rubric.Released {
			err = c.record(ctx, is.PersonID, "mark", "A change to the rubric of “%s” took the mark of submission #%d from %s of %s to %s of %s.",
				c.Title, is.SubmissionID, Decimal(was.Points), Decimal(was.OutOf), Decimal(is.Points), Decimal(is.OutOf))
		}
	}
	return moved, err
}

func (r *Rubric) settings() []string {
	word := func(on bool, yes, no string) string {
		if on {
			return yes
		}
		return no
	}
	return []string{
		"out of " + Decimal(r.OutOf), word(r.FromFull, "from the full mark", "from zero"), Decimal(r.Share) + "% of the score",
		word(r.Anonymous, "names hidden", "names shown"), word(r.SecondLooks, "second looks open", "second looks closed"),
	}
}

// changesFrom describes what differs from old, or the whole rubric if that is nil.
func (r *Rubric) changesFrom(old *Rubric) (changes []string) {
	if old == nil {
		changes, old = r.settings(), &Rubric{}
	} else {
		for i, was := range old.settings() {
			if is := r.settings()[i]; is != was {
				changes = append(changes, is+", where it was "+was)
			}
		}
	}
	for _, was := range old.Items {
		if is, kept := r.item(was.ID); !kept {
			changes = append(changes, "removed "+was.String())
		} else if is != was {
			changes = append(changes, was.String()+" became "+is.String())
		}
	}
	for _, is := range r.Items {
		if _, had := old.item(is.ID); !had {
			changes = append(changes, "added "+is.String())
		}
	}
	return changes
}

// AddItem lets any of the staff add an item, since that changes no mark. The same one is added once.
func (s *Store) AddItem(ctx context.Context, who account.Person, p Place, title, points string) error {
	return s.writeMarked(ctx, s.courses.AsStaff, who, p, func(c change) error {
		if slices.ContainsFunc(c.Rubric.Items, func(i Item) bool { return i.Title == strings.TrimSpace(title) }) {
			return classroom.Errorf(classroom.Conflict, "The rubric has this item already.")
		}
		if err := c.storeItem(ctx, "the new item", ItemForm{Title: title, Points: points}); err != nil {
			return err
		}
		now, err := readRubric(ctx, c.q, c.Exercise)
		if err != nil {
			return err
		}
		if err := now.check(); err != nil {
			return err
		}
		return c.record(ctx, 0, "rubric", "Changed the rubric of “%s”: added %s.", c.Title, now.Items[len(now.Items)-1])
	})
}

// RemoveRubric lets an instructor remove a rubric that nothing depends on.
func (s *Store) RemoveRubric(ctx context.Context, who account.Person, p Place) error {
	return s.writeMarked(ctx, s.courses.AsInstructor, who, p, func(c change) error {
		marks, err := c.q.ListTotals(ctx, c.ID)
		if err != nil {
			return err
		}
		held, err := c.q.CountHeldComments(ctx, c.ID)
		if err != nil {
			return err
		}
		if len(marks) > 0 || held > 0 {
			return classroom.Errorf(classroom.Conflict, "This rubric has marks or held comments, so it stays. To grade by the tests alone, set the mark's share to 0.")
		}
		if err := c.q.DeleteRubric(ctx, c.ID); err != nil {
			return err
		}
		return c.record(ctx, 0, "rubric", "Removed the rubric of “%s”, which no mark had used.", c.Title)
	})
}
