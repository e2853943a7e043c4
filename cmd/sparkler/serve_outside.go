package main

// outsideFlags admit other systems that have no API key.
type outsideFlags struct {
	LMSSecret string   `group:"Other systems" name:"lms-secret" placeholder:"SECRET" help:"Accept submissions to any course that are signed with this secret. Other users can see flags, so prefer the environment variable."`
	JobeAllow []string `group:"Other systems" placeholder:"ADDRESS" help:"Let this address or range run code through Jobe's API without a key."`
}
