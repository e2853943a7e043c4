package network

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var methods = []string{
	http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions,
}

var (
	hostName = regexp.MustCompile(`^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$`)
	ruleHost = regexp.MustCompile(`^(\*\.)?([^:*]+)(?::([0-9]{1,5}))?$`)
)

// Rules are an allow-list. With none, nothing is allowed.
type Rules []rule

type rule struct {
	host       string
	subdomains bool     // in place of the host itself
	port       int      // 0 means 80 and 443
	methods    []string // nil means all
}

// ParseRules reads rules such as "example.org", "*.example.org:8443" and "GET HEAD example.org".
func ParseRules(texts []string) (rules Rules, err error) {
	for _, text := range texts {
		words := strings.Fields(strings.ToLower(text))
		if len(words) == 0 {
			continue
		}
		parts := ruleHost.FindStringSubmatch(words[len(words)-1])
		if parts == nil || !hostName.MatchString(parts[2]) || slices.Contains(methods, strings.ToUpper(parts[2])) {
			return nil, fmt.Errorf(`%q names no domain: write example.org, *.example.org, example.org:8443 or "GET HEAD example.org"`, text)
		}
		r := rule{host: parts[2], subdomains: parts[1] != ""}
		if r.port, _ = strconv.Atoi(parts[3]); parts[3] != "" && (r.port < 1 || r.port > 65535) {
			return nil, fmt.Errorf("the port of %q is not from 1 to 65535", text)
		}
		for _, word := range words[:len(words)-1] {
			if word = strings.ToUpper(word); !slices.Contains(methods, word) {
				return nil, fmt.Errorf("%q in %q is none of %s; put commas between domains", word, text, strings.Join(methods, ", "))
			}
			r.methods = append(r.methods, word)
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// canonical leaves a name that is not ASCII as it is, which no rule covers. Lower case
// would make an i of U+0130, where the transport's IDNA makes another domain of it.
func canonical(host string) string {
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		return host
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func (r rule) covers(host string, port int) bool {
	if r.port == 0 && port != 80 && port != 443 || r.port != 0 && port != r.port {
		return false
	}
	if r.subdomains {
		return strings.HasSuffix(host, "."+r.host)
	}
	return host == r.host
}

// Check refuses a request that no rule allows. What goes through a tunnel is
// encrypted, so CONNECT needs a rule that allows every method.
func (rules Rules) Check(request *http.Request) error {
	host, port := canonical(request.URL.Hostname()), portOf(request)
	var allowed []string
	for _, r := range rules {
		if len(host) <= 253 && hostName.MatchString(host) && r.covers(host, port) {
			if r.methods == nil || slices.Contains(r.methods, request.Method) {
				return nil
			}
			allowed = append(allowed, r.methods...)
		}
	}
	switch {
	case allowed == nil:
		return fmt.Errorf("%w: %.100q, port %d, is not on this server's allow-list", ErrRefused, host, port)
	case request.Method == http.MethodConnect:
		return fmt.Errorf("%w: %s is open to %s alone, which cannot be checked within HTTPS", ErrRefused, host, strings.Join(allowed, ", "))
	}
	return fmt.Errorf("%w: %s is open to %s alone", ErrRefused, host, strings.Join(allowed, ", "))
}

func portOf(request *http.Request) int {
	switch text := request.URL.Port(); {
	case text != "":
		port, _ := strconv.Atoi(text)
		return port
	case request.URL.Scheme == "http":
		return 80
	}
	return 443
}

// Transport lets through to next what the rules allow, each redirect included.
func (rules Rules) Transport(next http.RoundTripper) http.RoundTripper { return ruled{rules, next} }

type ruled struct {
	rules Rules
	next  http.RoundTripper
}

func (r ruled) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := r.rules.Check(request); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return r.next.RoundTrip(request)
}
