package main

import (
	"context"
	"fmt"

	"sparkler/classroom/account"
	"sparkler/classroom/db"
)

var _ = register("key", "Manage API keys.", &keyCmd{})

type keyCmd struct {
	Create keyCreateCmd `cmd:"" help:"Print a new API key with an operator's rights. It works beside a running server."`
}

type keyCreateCmd struct {
	Name string `arg:"" help:"What the key is for."`
	Data string `default:"./data" placeholder:"DIR" help:"The server's data folder (default: ${default})."`
}

func (c *keyCreateCmd) Run(ctx context.Context) error {
	database, err := db.OpenBeside(ctx, c.Data)
	if err != nil {
		return err
	}
	defer database.Close()
	key, err := account.New(database).CreateKey(ctx, c.Name)
	if err != nil {
		return err
	}
	_, err = fmt.Println(key)
	return err
}
