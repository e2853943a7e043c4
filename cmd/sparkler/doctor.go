package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/jail"
)

var _ = register("doctor", "Say what this host can do, and how to mend what it cannot.", &doctorCmd{})

type doctorCmd struct {
	Estimate []string `enum:"python,javascript,java,cpp,c,none" default:"python,javascript,java,cpp,c" placeholder:"LANGUAGE" help:"The languages for which to estimate the class that this host holds, or none (default: ${default})."`
	vmDirFlag
}

// Run fails only if the host can run no code at all.
func (c *doctorCmd) Run(ctx context.Context) error {
	microVMs := firecracker.Check(ctx, firecracker.Config{Dir: c.VMDir})
	printFindings("MicroVMs", microVMs)
	toolchains := grader.FindToolchains(ctx)
	jails, jailWorks := checkJail(toolchains)
	printFindings("The jail", jails)
	printFindings("Languages in the jail", checkLanguages(toolchains))
	switch {
	case !slices.ContainsFunc(microVMs, func(f vmm.Finding) bool { return !f.OK }):
		fmt.Println("Code will run in Firecracker microVMs, with the languages of their image.")
		return c.estimateClass(ctx, "firecracker", grader.ImageToolchains().Languages())
	case jailWorks:
		fmt.Println("Code will run in the jail.")
		return c.estimateClass(ctx, "jail", toolchains.Languages())
	default:
		fmt.Println("No code can run on this host until microVMs or the jail are mended.")
		return exitCode(1)
	}
}

func checkJail(toolchains grader.Toolchains) (findings []vmm.Finding, works bool) {
	backend, err := jail.New(jail.Config{Paths: toolchains.Paths()})
	if refusal, ok := errors.AsType[*jail.Refusal](err); ok {
		return []vmm.Finding{{What: "No jail starts: " + refusal.Cause.Error(), Fix: refusal.Fix}}, false
	} else if err != nil {
		return []vmm.Finding{{What: err.Error()}}, false
	}
	isolation := backend.Isolation()
	findings = append(findings, vmm.Finding{OK: true, What: "A program ran in a jail of " + isolation.Detail + "."})
	for _, weakness := range isolation.Weaknesses {
		findings = append(findings, vmm.Finding{What: weakness})
	}
	if err := backend.Close(); err != nil {
		findings = append(findings, vmm.Finding{What: err.Error()})
	}
	return findings, true
}

func checkLanguages(toolchains grader.Toolchains) (findings []vmm.Finding) {
	for _, language := range toolchains.Languages() {
		if language.Available {
			findings = append(findings, vmm.Finding{OK: true, What: strings.TrimSpace(language.Name + " " + language.Version)})
		} else {
			findings = append(findings, vmm.Finding{What: language.Name + " is not installed.", Fix: language.Install})
		}
	}
	return findings
}

func printFindings(heading string, findings []vmm.Finding) {
	fmt.Println(heading)
	indent := strings.NewReplacer("\n", "\n       ")
	for _, finding := range findings {
		if finding.OK {
			fmt.Println("  ok   " + indent.Replace(finding.What))
			continue
		}
		fmt.Println("  !!   " + indent.Replace(finding.What))
		if finding.Fix != "" {
			fmt.Println("  fix: " + indent.Replace(finding.Fix))
		}
	}
	fmt.Println()
}
