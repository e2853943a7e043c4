package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
)

// listen opens the server's port. With lan, a loopback address widens to every interface.
func listen(ctx context.Context, address string, lan bool) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen must be HOST:PORT, such as 127.0.0.1:8080, not %q", address)
	}
	if lan && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		host = ""
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("port %s is already in use: stop the program that has it, or choose another with --listen HOST:PORT", port)
	case errors.Is(err, syscall.EACCES):
		return nil, fmt.Errorf("this user may not serve port %s: choose one above 1023 with --listen HOST:PORT", port)
	}
	return listener, err
}

// addresses returns the URL that reaches the server from this machine, and
// those that reach it from others.
func addresses(bound net.Addr, interfaces []netip.Addr) (own string, class []string) {
	at, err := netip.ParseAddrPort(bound.String())
	if err != nil {
		return "http://" + bound.String(), nil
	}
	url := func(host netip.Addr) string { return "http://" + netip.AddrPortFrom(host, at.Port()).String() }
	switch host := at.Addr(); {
	case host.IsLoopback():
		return url(host), nil
	case !host.IsUnspecified():
		return url(host), []string{url(host)}
	}
	// Nobody copies an IPv6 address from the board, so those are a last resort.
	if slices.ContainsFunc(interfaces, netip.Addr.Is4) {
		interfaces = slices.DeleteFunc(slices.Clone(interfaces), netip.Addr.Is6)
	}
	class = []string{}
	for _, host := range interfaces {
		class = append(class, url(host))
	}
	return url(netip.AddrFrom4([4]byte{127, 0, 0, 1})), class
}

// interfaceAddresses lists this machine's addresses, without those of the
// bridges that only its own containers and virtual machines can reach.
func interfaceAddresses() []netip.Addr {
	// Without them the banner says that it found no network.
	interfaces, _ := net.Interfaces()
	var found []netip.Addr
	for _, link := range interfaces {
		internal := slices.ContainsFunc([]string{"docker", "br-", "virbr", "podman", "lxdbr", "veth"}, func(prefix string) bool {
			return strings.HasPrefix(link.Name, prefix)
		})
		if internal || link.Flags&net.FlagUp == 0 {
			continue
		}
		assigned, _ := link.Addrs()
		for _, address := range assigned {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
				found = append(found, prefix.Addr())
			}
		}
	}
	return found
}
