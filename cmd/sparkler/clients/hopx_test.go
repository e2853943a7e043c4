package clients

import "testing"

func TestHopXsPythonSDK(t *testing.T)     { drive(t, "hopx_sdk.py") }
func TestHopXsJavaScriptSDK(t *testing.T) { drive(t, "hopx_sdk.js") }
