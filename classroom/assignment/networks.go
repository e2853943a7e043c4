package assignment

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxNetworks is the most addresses and ranges of one exam.
const maxNetworks = 100

// Networks are the addresses from which an exam can be sat. With none, it is any.
type Networks []network

// network is a prefix, or else the addresses from first to last.
type network struct {
	prefix      netip.Prefix
	first, last netip.Addr
}

var dash = regexp.MustCompile(`\s*[-–]\s*`)

func splitNetworks(text string) []string {
	return strings.FieldsFunc(dash.ReplaceAllString(text, "-"), func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
}

// ParseNetworks reads a list such as "10.1.2.0/24, 10.1.3.10-10.1.3.60, 2001:db8::7".
func ParseNetworks(text string) (Networks, error) {
	words := splitNetworks(text)
	if len(words) > maxNetworks {
		return nil, invalid("An exam takes %d addresses and ranges at most. Use wider ranges.", maxNetworks)
	}
	networks := make(Networks, len(words))
	for i, word := range words {
		var ok bool
		if networks[i], ok = parseNetwork(word); !ok {
			return nil, invalid("%.60q is not an address or a range. Write them as in 10.1.2.3, 10.1.2.0/24 or 10.1.2.10-10.1.2.60.", word)
		}
	}
	return networks, nil
}

func parseNetwork(word string) (network, bool) {
	if prefix, err := netip.ParsePrefix(word); err == nil {
		return network{prefix: prefix}, !prefix.Addr().Is4In6()
	}
	from, to, ranged := strings.Cut(word, "-")
	if !ranged {
		to = from
	}
	first, _ := netip.ParseAddr(from)
	last, _ := netip.ParseAddr(to)
	n := network{first: plain(first), last: plain(last)}
	return n, n.first.IsValid() && n.first.BitLen() == n.last.BitLen() && !n.last.Less(n.first)
}

func plain(a netip.Addr) netip.Addr { return a.Unmap().WithZone("") }

// Admit reports whether an address can take part.
func (all Networks) Admit(address netip.Addr) bool {
	address = plain(address)
	return len(all) == 0 || address.IsValid() && slices.ContainsFunc(all, func(n network) bool {
		return n.prefix.Contains(address) || !address.Less(n.first) && !n.last.Less(address)
	})
}
