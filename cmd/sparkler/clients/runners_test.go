package clients

import "testing"

func TestJudge0sPythonSDK(t *testing.T) { drive(t, "judge0_sdk.py") }
func TestPistonClient(t *testing.T)     { drive(t, "piston_client.js") }
