// Package network is the one way from a sandbox, or from an address that a user
// typed, to the outside. A sandbox has no network device: its agent listens on
// loopback and hands each connection to a proxy on the host, which knows the
// operator's allow-list. Who gets a proxy is left to the caller.
package network

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"time"
)

const (
	dialTime = 10 * time.Second
	// maxAddresses bounds the addresses of one name that are tried.
	maxAddresses = 4
)

// ErrRefused marks a destination that is closed on purpose.
var ErrRefused = errors.New("refused")

// closed are the ranges that lead to no public host, beside those that package netip knows.
var closed = prefixes(
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15",
	"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
	"168.63.129.16/32", // a public number at which Azure's hosts serve their guests
	// Tunnels carry an IPv4 address of any kind within an IPv6 one.
	"2001::/23", "2002::/16",
	"2001:db8::/32", "3fff::/20",
)

var publicIPv6 = netip.MustParsePrefix("2000::/3")

func prefixes(texts ...string) (list []netip.Prefix) {
	for _, text := range texts {
		list = append(list, netip.MustParsePrefix(text))
	}
	return list
}

// Guard dials public addresses alone. The zero value is ready for use.
type Guard struct {
	// Trusted lists the operator's own servers, which are reached wherever they are.
	Trusted []netip.AddrPort
	// Resolve and Dial replace the system's. Dial is given only addresses that passed.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, address netip.AddrPort) (net.Conn, error)
}

// Check refuses an address that is private, loopback, link-local, reserved or this host's own.
func (g Guard) Check(address netip.AddrPort) error {
	ip := address.Addr().Unmap()
	if slices.Contains(g.Trusted, netip.AddrPortFrom(ip, address.Port())) {
		return nil
	}
	if !ip.IsGlobalUnicast() || ip.IsPrivate() || ip.Is6() && !publicIPv6.Contains(ip) ||
		slices.ContainsFunc(closed, func(p netip.Prefix) bool { return p.Contains(ip) }) || isOwn(ip) {
		return fmt.Errorf("%w: the address is not a public one", ErrRefused)
	}
	return nil
}

// isOwn matters because a firewall lets the host itself reach what it keeps from others.
func isOwn(ip netip.Addr) bool {
	own, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(own, func(address net.Addr) bool {
		prefix, err := netip.ParsePrefix(address.String())
		return err == nil && prefix.Addr().Unmap() == ip
	})
}

// DialContext resolves a name once, and dials by number an address that passed
// Check, so that no second answer can lead elsewhere. It speaks TCP alone.
func (g Guard) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	host, portText, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil || port == 0 {
		return nil, fmt.Errorf("%w: %.100q is no host and port", ErrRefused, address)
	}
	ips, err := g.resolve(ctx, host)
	if err != nil || len(ips) == 0 {
		// The system's error would name the host's own resolver.
		return nil, fmt.Errorf("cannot find %.100s", host)
	}
	ips = slices.DeleteFunc(slices.Clone(ips), func(ip netip.Addr) bool { return g.Check(netip.AddrPortFrom(ip, uint16(port))) != nil })
	err = fmt.Errorf("%w: %.100s has no public address", ErrRefused, host)
	for _, ip := range ips[:min(len(ips), maxAddresses)] {
		var conn net.Conn
		if conn, err = g.dial(ctx, netip.AddrPortFrom(ip.Unmap(), uint16(port))); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

func (g Guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, dialTime)
	defer cancel()
	if g.Resolve != nil {
		return g.Resolve(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

func (g Guard) dial(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTime)
	defer cancel()
	if g.Dial != nil {
		return g.Dial(ctx, address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address.String())
}

// Transport makes requests through the guard, and ignores the proxies of the environment.
func (g Guard) Transport() *http.Transport {
	return &http.Transport{
		DialContext: g.DialContext, TLSHandshakeTimeout: dialTime, ResponseHeaderTimeout: idleTime,
		MaxResponseHeaderBytes: maxHeader, MaxIdleConns: 8, IdleConnTimeout: 30 * time.Second,
	}
}

// Client is for one-off requests such as webhooks. It follows no redirect and keeps no connection.
func (g Guard) Client(timeout time.Duration) *http.Client {
	transport := g.Transport()
	transport.DisableKeepAlives = true
	return &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}
