package grader

// The limits that tests lower, and how two others are chosen.
var (
	TraceTime, CheckerCPU, InteractiveTime = &maxTraceTime, &checkerCPU, &maxInteractiveTime
	ShrinkSteps, ShrinkRuns                = &shrinkSteps, &shrinkRuns

	ShrinkRunsFor, CompileLimits = shrinkRunsFor, compileLimits
)
