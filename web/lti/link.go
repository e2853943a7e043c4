package lti

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"sparkler/classroom/lti"
)

// Links returns the signed answer to a deep-linking request. server is this server's address.
func (t *Tool) Links(ctx context.Context, l lti.Launch, items []lti.Item, server string) (string, error) {
	p, err := t.Platform(ctx, l.PlatformID)
	if err != nil {
		return "", err
	}
	links := make([]map[string]any, len(items))
	for i, item := range items {
		link := map[string]any{
			"type": "ltiResourceLink", "title": item.Title, "url": server + LaunchPath,
			"custom": map[string]string{targetParameter: item.String()},
		}
		if item.Points > 0 {
			link["lineItem"] = map[string]any{"label": item.Title, "scoreMaximum": item.Points, "resourceId": item.String()}
		}
		// The closing time stays here, where extensions can move it.
		if !item.Opens.IsZero() {
			link["available"] = map[string]string{"startDateTime": item.Opens.UTC().Format(time.RFC3339)}
		}
		if !item.Due.IsZero() {
			link["submission"] = map[string]string{"endDateTime": item.Due.UTC().Format(time.RFC3339)}
		}
		links[i] = link
	}
	answer := map[string]any{
		"iss": p.ClientID, "aud": p.Issuer, "nonce": rand.Text(),
		claimPrefix + "message_type": "LtiDeepLinkingResponse", claimPrefix + "version": "1.3.0",
		claimPrefix + "deployment_id": l.DeploymentID, linkingPrefix + "content_items": links,
	}
	if len(l.Request.Data) > 0 {
		var data any
		if err := json.Unmarshal(l.Request.Data, &data); err != nil {
			return "", err
		}
		answer[linkingPrefix+"data"] = data
	}
	return t.sign(ctx, answer)
}
