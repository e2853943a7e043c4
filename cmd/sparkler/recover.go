package main

import (
	"context"
	"fmt"
	"net/url"
	"os"

	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/recovery"
)

var _ = register("recover", "Print a one-time link that sets an administrator's password. It works beside a running server.", &recoverCmd{})

type recoverCmd struct {
	Name string `arg:"" optional:"" help:"The administrator, if there are several."`
	Data string `default:"./data" placeholder:"DIR" help:"The server's data folder (default: ${default})."`
	URL  string `name:"url" default:"http://127.0.0.1:8080" placeholder:"URL" help:"The address at which you open the server (default: ${default})."`
}

func (c *recoverCmd) Run(ctx context.Context) error {
	server, err := url.Parse(c.URL)
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return fmt.Errorf("--url must be an address such as https://code.example.edu, not %q", c.URL)
	}
	// Opening a mistyped folder would make it.
	if _, err := os.Stat(c.Data); err != nil {
		return fmt.Errorf("--data must name the server's data folder: %w", err)
	}
	database, err := db.OpenBeside(ctx, c.Data)
	if err != nil {
		return err
	}
	defer database.Close()
	link, err := recovery.New(database, account.New(database)).ForAdministrator(ctx, c.Name)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "This link sets a new password for %s. It works once, until %s, while the server runs.\n"+
		"If the server is not at %s, put its address in that place.\n", link.For.Name, link.Expires.Format("15:04 MST"), c.URL)
	_, err = fmt.Printf("%s://%s/account/recover?token=%s\n", server.Scheme, server.Host, link.Token)
	return err
}
