package lms

import (
	"slices"
	"strings"

	"sparkler/web/lti"
)

// guide says how one product is set up by hand.
type guide struct {
	id, name string
	// where leads to the product's form, and back to the values that it then shows.
	where, back string
	// values are labels of that form, each followed by what goes there.
	values [][2]string
	// known holds those of the product's addresses that are the same for every customer.
	known map[string]string
}

func guides(server string) []guide {
	login, launch, keys := server+lti.LoginPath, server+lti.LaunchPath, server+lti.KeysPath
	domain := server[strings.Index(server, "//")+2:]
	return []guide{{
		id: "moodle", name: "Moodle",
		where: "Site administration, Plugins, External tool, Manage tools, configure a tool manually.",
		back:  "Save, then open View configuration details on the tool's card. The issuer is its Platform ID.",
		values: [][2]string{
			{"Tool URL", launch}, {"LTI version", "LTI 1.3"}, {"Public key type", "Keyset URL"}, {"Public keyset", keys},
			{"Initiate login URL", login}, {"Redirection URI(s)", launch},
			{"Tool configuration usage", "Show in activity chooser and as a preconfigured tool"},
			{"Supports Deep Linking (Content-Item Message)", "Ticked"}, {"Content Selection URL", launch},
			{"IMS LTI Assignment and Grade Services", "Use this service for grade sync only"},
			{"IMS LTI Names and Role Provisioning", "Use this service to retrieve members' information as per privacy settings"},
			{"Share launcher's name with tool", "Always"}, {"Share launcher's email with tool", "Always"},
			{"Accept grades from the tool", "As specified in Deep Linking definition or Delegate to teacher"},
		},
	}, {
		id: "canvas", name: "Canvas",
		where: "Admin, Developer Keys, + Developer Key, LTI Key, Manual Entry.",
		back:  "Save and turn the key on: its number is the client ID. Add it under Settings, Apps, By Client ID; the app's menu has the deployment ID. Put your Canvas's own address under Sites.",
		values: [][2]string{
			{"Redirect URIs", launch}, {"Target Link URI", launch}, {"OpenID Connect Initiation Url", login},
			{"JWK Method", "Public JWK URL"}, {"Public JWK URL", keys},
			{"LTI Advantage Services", "View assignment data; create and update submission results; retrieve user data"},
			{"Domain", domain}, {"Privacy Level", "Public"},
			{"Placements", "Assignment Selection and Link Selection, each with LtiDeepLinkingRequest"},
		},
		known: map[string]string{
			"issuer": "https://canvas.instructure.com", "auth_url": "https://sso.canvaslms.com/api/lti/authorize_redirect",
			"token_url": "https://sso.canvaslms.com/login/oauth2/token", "keys_url": "https://sso.canvaslms.com/api/lti/security/jwks",
		},
	}, {
		id: "blackboard", name: "Blackboard",
		where: "Register an application that supports LTI 1.3 in the developer portal. In Learn, open Admin, LTI Tool Providers, Register LTI 1.3/Advantage Tool.",
		back:  "The portal shows the application ID, which is the client ID, and the three addresses. Learn shows the deployment ID. Put your Learn's own address under Sites.",
		values: [][2]string{
			{"Domain(s)", domain}, {"Login Initiation URL", login}, {"Tool Redirect URL(s)", launch}, {"Tool JWKS URL", keys},
			{"Signing Algorithm", "RS256"}, {"User Fields to Send", "Role in Course, Name, Email Address"},
			{"Allow grade service access", "Yes"}, {"Allow Membership Service Access", "Yes"},
			{"Placement type", "Deep Linking content tool"}, {"Placement's Target Link URI", launch},
		},
		known: map[string]string{"issuer": "https://blackboard.com"},
	}, {
		id: "brightspace", name: "Brightspace",
		where: "Admin Tools, Manage Extensibility, LTI Advantage, Register Tool, Standard. Then make a deployment, and in it a link.",
		back:  "The registration shows the client ID, the issuer, the three addresses and the OAuth2 audience. The deployment shows its ID.",
		values: [][2]string{
			{"Domain", server}, {"Redirect URLs", launch}, {"OpenID Connect Login URL", login}, {"Target Link URI", launch}, {"Keyset URL", keys},
			{"Extensions", "Assignment and Grade Services, Deep Linking, Names and Role Provisioning Services"},
			{"Deployment's security settings", "Org Unit Information, and User Information"},
			{"Link's URL", launch}, {"Link's type", "Deep Linking Quicklink"},
		},
		known: map[string]string{"audience": "https://api.brightspace.com/auth/token"},
	}}
}

// guideOf returns the guide with an id, or else the first.
func guideOf(all []guide, id string) guide {
	return all[max(0, slices.IndexFunc(all, func(g guide) bool { return g.id == id }))]
}
