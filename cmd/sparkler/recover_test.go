package main

import (
	"path/filepath"
	"strings"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/recovery"
)

func TestRecoverPrintsALinkBesideAServer(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	served, err := db.Open(ctx, dir)
	check(err)
	defer served.Close()
	accounts := account.New(served)
	setup, err := accounts.NewSetupToken(ctx)
	check(err)
	admin, err := accounts.SetUp(ctx, setup, "Admin", "a forgotten password")
	check(err)

	const address = "https://school.test/"
	for cause, bad := range map[string]recoverCmd{
		"--data":  {Data: filepath.Join(dir, "mistyped"), URL: address},
		"--url":   {Data: dir, URL: "school.test"},
		`"Admin"`: {Data: dir, URL: address, Name: "Nobody"},
	} {
		if err := bad.Run(ctx); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v: got %v, want an error that names %s", bad, err, cause)
		}
	}

	printed, err := buildServerBinary(t).command("recover", "--data", dir, "--url", address).Output()
	check(err)
	token := strings.TrimPrefix(strings.TrimSpace(string(printed)), address+"account/recover?token=")
	if who, err := recovery.New(served, accounts).Holder(ctx, token); err != nil || who != admin.Person {
		t.Errorf("got %q, which is for %v (%v); want a link for %v", printed, who, err, admin.Person)
	}
}
