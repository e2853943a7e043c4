package main

import (
	"errors"
	"fmt"
	"net/netip"

	"sparkler/vmm"
	"sparkler/vmm/network"
)

// networkFlags open a way out for the sandboxes that ask for one. A class's own never get it.
type networkFlags struct {
	SandboxAllow   []string `group:"Network" placeholder:"RULE" help:"Let lent sandboxes that ask for a network reach this domain: example.org, *.example.org:8443 or \"GET HEAD example.org\" (default: none)."`
	SandboxTraffic int      `group:"Network" default:"1024" help:"MB that one of them may send and receive."`
	trustFlag
}

type trustFlag struct {
	TrustAddress []string `group:"Network" placeholder:"IP:PORT" help:"A server of your own that callbacks and allowed domains may lead to, though its address is private."`
}

// openProxy returns the way out for lent sandboxes, which is not Enabled by default. Its Guard is also that of callbacks.
func (f networkFlags) openProxy() (*network.Proxy, error) {
	proxy, err := f.proxyFor("sandbox-allow", f.SandboxAllow)
	proxy.Bytes = int64(f.SandboxTraffic) * vmm.MB
	return proxy, errors.Join(err, flagWithin("sandbox-traffic", f.SandboxTraffic, 1, 1<<20))
}

func (f trustFlag) proxyFor(flag string, rules []string) (proxy *network.Proxy, err error) {
	proxy = new(network.Proxy)
	if proxy.Rules, err = network.ParseRules(rules); err != nil {
		return proxy, fmt.Errorf("--%s: %w", flag, err)
	}
	for _, text := range f.TrustAddress {
		address, err := netip.ParseAddrPort(text)
		if err != nil || address.Port() == 0 {
			return proxy, fmt.Errorf("--trust-address takes a number and a port, such as 10.0.0.5:8080 or [fd00::5]:443, not %q", text)
		}
		proxy.Guard.Trusted = append(proxy.Guard.Trusted, netip.AddrPortFrom(address.Addr().Unmap(), address.Port()))
	}
	return proxy, nil
}
