package web

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// behindProxies believes what the given reverse proxies say of a request's
// sender and host. From anybody else those headers are ignored.
func behindProxies(proxies []netip.Prefix, next http.Handler) http.Handler {
	trusted := func(a netip.Addr) bool {
		return slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(a.Unmap()) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if peer, err := netip.ParseAddrPort(r.RemoteAddr); err == nil && trusted(peer.Addr()) {
			r = r.WithContext(r.Context())
			// Each proxy appends whom it heard from, so whatever stands left of
			// the first stranger is that stranger's own invention.
			for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
				sender, ok := parseHop(strings.TrimSpace(hop))
				if ok {
					r.RemoteAddr = netip.AddrPortFrom(sender, 0).String()
				}
				if !ok || !trusted(sender) {
					break
				}
			}
			if host, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ","); host != "" {
				r.Host = strings.TrimSpace(host)
			}
		}
		next.ServeHTTP(w, r)
	})
}

func parseHop(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr(), true
	}
	address, err := netip.ParseAddr(text)
	return address, err == nil
}
