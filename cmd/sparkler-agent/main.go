// Command sparkler-agent is PID 1 of every sandbox. The server starts it, and
// nobody else needs to.
package main

import (
	"errors"
	"fmt"
	"os"

	"sparkler/vmm"
	"sparkler/vmm/guest"
	"sparkler/vmm/guest/boot"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "sparkler-agent:", err)
		os.Exit(1)
	}
}

func run() error {
	switch {
	case os.Args[0] == "/init" && os.Getpid() == 1:
		if err := boot.Machine(); err != nil {
			return err
		}
		return guest.ServeMachine(vmm.Build())
	case len(os.Args) == 3 && os.Args[1] == "jail":
		return guest.ServeJail(vmm.Build(), os.Args[2])
	}
	return errors.New("this program is started by sparkler, inside a sandbox")
}
