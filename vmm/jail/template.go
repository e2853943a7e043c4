package jail

import (
	"context"
	"errors"
	"os"
	"slices"

	"sparkler/vmm"
	"sparkler/vmm/rootfs"
	"sparkler/vmm/wire"
)

// TrustPaths hold the certificates that a program needs for HTTPS.
var TrustPaths = []string{"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/pki/tls/certs", "/etc/pki/ca-trust/extracted", "/etc/ca-certificates/extracted"}

// buildPaths tell a package manager what is installed already.
var buildPaths = []string{"/var/lib/dpkg/status"}

// launchFrom starts the agent, and gives it the template of spec if there is one.
func (b *Backend) launchFrom(ctx context.Context, j *jail, spec vmm.Spec) (*os.File, error) {
	if spec.Template == "" && !spec.Building {
		return b.launch(j, b.started.Add(1))
	}
	root, err := b.config.Roots.Load(spec.Template)
	if err != nil {
		return nil, err
	}
	if spec.Building {
		j.user = 0
		j.root, err = planRoot(slices.Concat(b.config.Paths, TrustPaths, buildPaths), b.config.Hide)
	} else {
		j.template, err = b.config.Roots.Unpack(ctx, spec.Template)
	}
	if err != nil {
		return nil, err
	}
	if root.Whole {
		j.root = wire.Jail{}
	}
	conn, err := b.launch(j, b.started.Add(1))
	if err != nil {
		return nil, err
	}
	if spec.Building {
		err = b.config.Roots.Send(ctx, conn, root, rootfs.BuildRoom)
	} else {
		err = wire.WriteJSON(conn, wire.TagLayer, wire.Layer{Whole: root.Whole, Env: root.Env, Dir: j.template.Name()})
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
