package lti

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
)

const (
	maxPlatforms = 100
	maxValue     = 2000
	maxListed    = 50
	maxTitle     = 200
)

// Platform is one registration of this server with an LMS.
type Platform struct {
	ID                         int64
	Name, Issuer, ClientID     string
	AuthURL, TokenURL, KeysURL string
	// Audience is that of the client assertion, where it is not TokenURL.
	Audience string
	// Deployments are those that may launch. With none, any may.
	Deployments []string
	// Sites are the LMS's origins besides those of its three addresses.
	Sites []string
}

func platformOf(row query.LtiPlatform) Platform {
	return Platform{
		ID: row.ID, Name: row.Name, Issuer: row.Issuer, ClientID: row.ClientID, AuthURL: row.AuthUrl, TokenURL: row.TokenUrl,
		KeysURL: row.KeysUrl, Audience: row.Audience, Deployments: strings.Fields(row.Deployments), Sites: strings.Fields(row.Sites),
	}
}

// Origins lists all that the server may call for the platform.
func (p Platform) Origins() []string {
	origins := append([]string{Origin(p.AuthURL), Origin(p.TokenURL), Origin(p.KeysURL)}, p.Sites...)
	slices.Sort(origins)
	return slices.Compact(origins)
}

// plainHost leaves out what has a meaning in a Content-Security-Policy.
var plainHost = regexp.MustCompile(`^([a-z0-9_.-]+|\[[0-9a-f:]+\])(:\d+)?$`)

// Origin returns an address's scheme, host and port. It is empty unless the address is HTTPS, or HTTP on this machine.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.User != nil || len(address) > maxValue || !plainHost.MatchString(strings.ToLower(u.Host)) {
		return ""
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	switch host := strings.ToLower(u.Host); {
	case u.Scheme == "https":
		return "https://" + strings.TrimSuffix(host, ":443")
	case u.Scheme == "http" && (ip.IsLoopback() || u.Hostname() == "localhost"):
		return "http://" + strings.TrimSuffix(host, ":80")
	}
	return ""
}

func notAnAddress(what string) error {
	return classroom.Errorf(classroom.Invalid, "%s must be a whole address that starts with https://, unless it is on the server's own machine.", what)
}

func (p Platform) clean() (Platform, error) {
	p.Name = oneLine(p.Name, maxTitle)
	for _, value := range []*string{&p.Issuer, &p.ClientID, &p.AuthURL, &p.TokenURL, &p.KeysURL, &p.Audience} {
		if *value = strings.TrimSpace(*value); len(*value) > maxValue {
			return p, classroom.Errorf(classroom.Invalid, "A value can have at most %d characters.", maxValue)
		}
	}
	switch {
	case p.Name == "" || p.Issuer == "" || p.ClientID == "":
		return p, classroom.Errorf(classroom.Invalid, "Give the LMS's name, its issuer and the client ID.")
	case Origin(p.AuthURL) == "":
		return p, notAnAddress("The authentication URL")
	case Origin(p.TokenURL) == "":
		return p, notAnAddress("The access token URL")
	case Origin(p.KeysURL) == "":
		return p, notAnAddress("The public keyset URL")
	case len(p.Deployments) > maxListed || len(p.Sites) > maxListed:
		return p, classroom.Errorf(classroom.Invalid, "Give at most %d deployments and %d sites.", maxListed, maxListed)
	}
	p.Sites = slices.Clone(p.Sites)
	for i, site := range p.Sites {
		if p.Sites[i] = Origin(site); p.Sites[i] == "" {
			return p, notAnAddress(fmt.Sprintf("The site “%.100s”", site))
		}
	}
	return p, nil
}

// Platforms lists the registrations to an administrator.
func (s *Store) Platforms(ctx context.Context, who account.Person) ([]Platform, error) {
	if err := checkAdmin(who); err != nil {
		return nil, err
	}
	rows, err := query.New(s.db).ListPlatforms(ctx)
	platforms := make([]Platform, len(rows))
	for i, row := range rows {
		platforms[i] = platformOf(row)
	}
	return platforms, err
}

// Platform returns one registration. It asks for no rights.
func (s *Store) Platform(ctx context.Context, id int64) (Platform, error) {
	return findPlatform(ctx, query.New(s.db), id)
}

func findPlatform(ctx context.Context, q *query.Queries, id int64) (Platform, error) {
	row, err := q.FindPlatform(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = classroom.Errorf(classroom.NotFound, "That LMS is not registered with this server.")
	}
	return platformOf(row), err
}

// Registered finds the registration that a login names. An issuer with one registration needs no client ID.
func (s *Store) Registered(ctx context.Context, issuer, clientID string) (Platform, error) {
	rows, err := query.New(s.db).ListPlatformsOfIssuer(ctx, issuer)
	if err != nil {
		return Platform{}, err
	}
	for _, row := range rows {
		if row.ClientID == clientID || clientID == "" && len(rows) == 1 {
			return platformOf(row), nil
		}
	}
	if clientID == "" && len(rows) > 1 {
		return Platform{}, classroom.Errorf(classroom.Forbidden,
			"The LMS sent no client ID, and its issuer %.200q has several registrations. The administrator should keep just one under Server, LMS.", issuer)
	}
	return Platform{}, classroom.Errorf(classroom.Forbidden,
		"No LMS is registered with the issuer %.200q and the client ID %.200q. The administrator should check both under Server, LMS, to the last slash.", issuer, clientID)
}

// SavePlatform lets an administrator add a registration, or change the one with p.ID.
func (s *Store) SavePlatform(ctx context.Context, who account.Person, p Platform) error {
	if err := checkAdmin(who); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error { return savePlatform(ctx, query.New(tx), p) })
}

func savePlatform(ctx context.Context, q *query.Queries, p Platform) error {
	p, err := p.clean()
	if err == nil && p.ID != 0 {
		_, err = findPlatform(ctx, q, p.ID)
	}
	if err != nil {
		return err
	}
	others, err := q.ListPlatforms(ctx)
	if err != nil {
		return err
	}
	if p.ID == 0 && len(others) >= maxPlatforms {
		return classroom.Errorf(classroom.Conflict, "The server has %d registrations, which is the limit.", maxPlatforms)
	}
	for _, other := range others {
		if other.ID != p.ID && other.Issuer == p.Issuer && other.ClientID == p.ClientID {
			return classroom.Errorf(classroom.Conflict, "That issuer and client ID are registered already, as “%s”.", other.Name)
		}
	}
	_, err = q.SavePlatform(ctx, query.SavePlatformParams{
		ID: p.ID, Name: p.Name, Issuer: p.Issuer, ClientID: p.ClientID, AuthUrl: p.AuthURL, TokenUrl: p.TokenURL, KeysUrl: p.KeysURL,
		Audience: p.Audience, Deployments: strings.Join(p.Deployments, " "), Sites: strings.Join(p.Sites, " "),
	})
	return err
}

// DeletePlatform ends a registration and its sessions. Courses, people and their work stay.
func (s *Store) DeletePlatform(ctx context.Context, who account.Person, id int64) error {
	if err := checkAdmin(who); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error { return query.New(tx).DeletePlatform(ctx, id) })
}

// Invite returns a token with which the LMS at site can register itself, once.
func (s *Store) Invite(ctx context.Context, who account.Person, site string) (token string, err error) {
	if err := checkAdmin(who); err != nil {
		return "", err
	}
	if site = Origin(strings.TrimSpace(site)); site == "" {
		return "", notAnAddress("The LMS's address")
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		token, err = s.issue(ctx, query.New(tx), registering, site)
		return err
	})
	return token, err
}

// Invited returns the origin for which an invitation was made.
func (s *Store) Invited(ctx context.Context, token string) (site string, err error) {
	err = s.read(ctx, query.New(s.db), registering, token, &site)
	return site, err
}

// Register stores a registration, and uses up its invitation.
func (s *Store) Register(ctx context.Context, token string, p Platform) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if err := s.redeem(ctx, q, registering, token, new(string)); err != nil {
			return err
		}
		return savePlatform(ctx, q, p)
	})
}
