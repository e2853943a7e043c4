package main

// oidcFlags are the fields of openid.Config, as flags.
type oidcFlags struct {
	Issuer       string `name:"oidc-issuer" placeholder:"URL" help:"Offer single sign-on through the OpenID Connect provider with this issuer."`
	ClientID     string `name:"oidc-client-id" placeholder:"ID" help:"The id that the provider gave this server."`
	ClientSecret string `name:"oidc-client-secret" placeholder:"SECRET" help:"The secret that the provider gave this server. Other users can see flags, so prefer the environment variable."`
	Label        string `name:"oidc-label" placeholder:"TEXT" help:"The text of the sign-in button (default: Sign in with your school account)."`
	LoginClaim   string `name:"oidc-login-claim" placeholder:"CLAIM" help:"Also find roster students by login, in this claim, such as preferred_username. Only for a provider whose users cannot choose it."`
}
