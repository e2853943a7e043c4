package door

import (
	"crypto/rand"

	"github.com/labstack/echo/v4"
)

// secure sets the headers that every answer has, and returns its style nonce.
// A handler may replace Cache-Control.
func secure(c echo.Context) string {
	nonce := rand.Text()
	h := c.Response().Header()
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-"+nonce+"'; "+
		"img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Frame-Options", "DENY")
	// With no-referrer a form's Origin is "null", and over plain HTTP that
	// header is all that tells our forms from another site's.
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Permissions-Policy", "camera=(), microphone=(), geolocation=()")
	// The next pupil at a shared computer must not find these pages.
	h.Set("Cache-Control", "no-store")
	return nonce
}

// StyleNonce returns the nonce that lets a style element into this response's
// page. Scripts get none: they come from the server's own files alone.
func StyleNonce(c echo.Context) string { return visitOf(c).nonce }
