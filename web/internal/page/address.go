package page

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// ServerAddress returns the address to give to others, with no slash at the end,
// and whether only this computer can open it. It prefers the one that the caller
// used, which is right behind a proxy too, unless that is loopback and classURL is not empty.
func ServerAddress(c echo.Context, classURL string) (address string, localOnly bool) {
	used := url.URL{Scheme: c.Scheme(), Host: c.Request().Host}
	ip, _ := netip.ParseAddr(used.Hostname())
	local := used.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
	if local && classURL != "" {
		return strings.TrimSuffix(classURL, "/"), false
	}
	return used.String(), local
}
