package recovery_test

import (
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/recovery"
)

func TestTheShellsLinkIsForOneAdministratorAndAnHour(t *testing.T) {
	d, ctx := dbtest.Open(t), t.Context()
	accounts := account.New(d)
	store := recovery.New(d, accounts)
	addAdministrator := func(name string) {
		t.Helper()
		err := d.Write(ctx, func(tx *db.Tx) error {
			_, err := tx.ExecContext(ctx, `INSERT INTO person (name, admin, created_at) VALUES (?, 1, 0);
				INSERT INTO identity (person_id, kind, realm, subject, secret, created_at) VALUES (last_insert_rowid(), 'password', '', ?, '', 0)`,
				name, account.FoldName(name))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	wantRefusal := func(name, cause string) {
		t.Helper()
		if _, err := store.ForAdministrator(ctx, name); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want a refusal with %q", name, err, cause)
		}
	}
	if _, err := accounts.CreateKey(ctx, "A key is no administrator"); err != nil {
		t.Fatal(err)
	}
	wantRefusal("", "no administrator yet")
	addAdministrator("Renée")
	wantRefusal("Nobody", `"Renée"`)
	addAdministrator("Sam")
	wantRefusal("", "\"Renée\"\n  \"Sam\"")

	link, err := store.ForAdministrator(ctx, "RENÉE")
	if who, held := store.Holder(ctx, link.Token); err != nil || held != nil || who.Name != "Renée" {
		t.Fatalf("got %v, %v, %v; want a link for Renée", who, err, held)
	}
	d.Clock().Advance(time.Hour)
	if _, err := store.Use(ctx, link.Token, account.Credentials{Password: "long enough"}); classroom.CodeOf(err) != classroom.Forbidden {
		t.Errorf("after an hour: got %v, want the link refused", err)
	}
}
