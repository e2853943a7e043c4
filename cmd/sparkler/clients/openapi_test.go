package clients

import "testing"

func TestSchemathesisFindsNoAnswerOutsideTheDocument(t *testing.T) { drive(t, "openapi_fuzz.py") }
