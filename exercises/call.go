package exercises

// Call makes a test call one of the student's functions. Its values are text
// that package literal reads.
type Call struct {
	// Expression is the function with its arguments: search(42, (1, 5, 10)).
	Expression string `json:"expression"`
	// Returns is the value expected, or "" if any will do.
	Returns string `json:"returns,omitempty"`
	// Raises is the exception expected: its type and, after ": ", any text that
	// its message must contain.
	Raises string `json:"raises,omitempty"`
	// Leaves lists what the first arguments must hold after the call, or is "".
	Leaves string `json:"leaves,omitempty"`
	// Tolerance is how far a floating-point number may be off, absolutely or
	// relatively. Zero means DefaultTolerance.
	Tolerance float64 `json:"tolerance,omitempty"`
	// Prints says that what the call prints must be the test's ExpectedOutput.
	Prints bool `json:"prints,omitempty"`
}

// DefaultTolerance forgives the order in which floating-point numbers are added.
const DefaultTolerance = 1e-9
