package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"sparkler/web/door"
)

// outsideFlags admit other systems that have no API key.
type outsideFlags struct {
	LMSSecret   string   `group:"Other systems" name:"lms-secret" placeholder:"SECRET" help:"Accept submissions to any course that are signed with this secret. Other users can see flags, so prefer the environment variable."`
	JobeAllow   []string `group:"Other systems" placeholder:"ADDRESS" help:"Let this address or range run code through Jobe's API without a key."`
	Judge0Allow []string `group:"Other systems" name:"judge0-allow" placeholder:"ADDRESS" help:"The same for Judge0's API."`
	PistonAllow []string `group:"Other systems" placeholder:"ADDRESS" help:"The same for Piston's API."`
	AllowOrigin []string `group:"Other systems" placeholder:"ORIGIN" help:"Let this site's pages call Judge0's and Piston's APIs without a key, from the allowed addresses."`
}

func (f outsideFlags) keyless() (judge0, piston door.Keyless, err error) {
	for _, text := range f.AllowOrigin {
		site, err := url.Parse(strings.ToLower(strings.TrimSuffix(text, "/")))
		if err != nil || site.Host == "" || site.String() != site.Scheme+"://"+site.Host || strings.Contains(site.Host, "*") {
			return judge0, piston, fmt.Errorf("--allow-origin takes a site's scheme and host, such as https://editor.example.edu, not %q", text)
		}
		judge0.Origins = append(judge0.Origins, site.String())
	}
	piston.Origins = judge0.Origins
	var other error
	judge0.Addresses, err = parseRanges("--judge0-allow", f.Judge0Allow)
	piston.Addresses, other = parseRanges("--piston-allow", f.PistonAllow)
	return judge0, piston, errors.Join(err, other)
}
