package main

import (
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"strings"

	"sparkler/grader/fleet"
	"sparkler/vmm"
	"sparkler/vmm/remote/bus"
)

// natsFlags name an operator's own NATS, to the server and to its workers alike.
type natsFlags struct {
	NATS          string `name:"nats" group:"Your own NATS" placeholder:"URLS" help:"Its servers, such as tls://nats.example.edu:4222, separated by commas. Set an address that holds a password in the environment."`
	NATSCreds     string `name:"nats-creds" group:"Your own NATS" placeholder:"FILE" help:"A user's credentials file."`
	NATSCA        string `name:"nats-ca" group:"Your own NATS" placeholder:"FILE" help:"The authority behind its certificate (default: the system's)."`
	NATSCert      string `name:"nats-cert" group:"Your own NATS" placeholder:"FILE" help:"A client certificate."`
	NATSKey       string `name:"nats-key" group:"Your own NATS" placeholder:"FILE" help:"That certificate's key."`
	NATSPlainText bool   `name:"nats-plain-text" group:"Your own NATS" help:"Allow a connection without TLS, which shows students' code and hidden tests to the network."`
	NATSPrefix    string `name:"nats-prefix" group:"Your own NATS" placeholder:"NAME" help:"Begins all subjects. Each Sparkler server on one cluster needs its own (default: sparkler)."`
}

func (f natsFlags) checkNATS() error {
	if f.NATS == "" && f != (natsFlags{}) {
		return errors.New("the --nats-... flags need --nats")
	}
	return nil
}

func (f natsFlags) connectNATS(log *slog.Logger) (*bus.Bus, error) {
	return bus.Cluster{
		URLs: f.NATS, Credentials: f.NATSCreds, CA: f.NATSCA, Cert: f.NATSCert, Key: f.NATSKey, PlainText: f.NATSPlainText, Prefix: f.NATSPrefix,
	}.Connect(log)
}

// facts are all that could make a program fare differently on another host, as far as this one can tell.
func (s *sandboxes) facts() (fleet.Facts, error) {
	facts := fleet.Facts(s.grading.Toolchains.Facts())
	facts["architecture"], facts["isolation"] = runtime.GOARCH, s.Isolation.Name
	if s.image != "" {
		facts["template version"] = s.image
	}
	var err error
	facts["build"], err = buildName()
	return facts, err
}

// buildName is the same for builds of one commit. Without a commit, it is the same for copies of one program.
func buildName() (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") {
		return info.Main.Version, nil
	}
	program, err := elf.Open("/proc/self/exe")
	if err != nil {
		return "", fmt.Errorf("identify this build: %w", err)
	}
	defer program.Close()
	section := program.Section(".note.go.buildid")
	if section == nil {
		section = program.Section(".text")
	}
	id, err := section.Data()
	return fmt.Sprintf("unreleased %.6x", sha256.Sum256(append(id, vmm.Build()...))), err
}
