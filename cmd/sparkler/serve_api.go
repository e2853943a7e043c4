package main

import (
	"errors"

	"sparkler/classroom/sandbox"
)

// apiFlags bound the sandboxes that are lent to other systems.
type apiFlags struct {
	APIQuota      int `group:"The sandbox API" name:"api-quota" default:"128" help:"Sandboxes that an operator's key may have at once; 0 for none."`
	APIStaffQuota int `group:"The sandbox API" name:"api-staff-quota" default:"16" help:"Sandboxes that an instructor's or assistant's key may have at once; 0 for none."`
	APIShare      int `group:"The sandbox API" name:"api-share" default:"50" help:"Percent of the memory budget that all of them may take."`
}

func (f apiFlags) checkAPI() error {
	return errors.Join(flagWithin("api-quota", f.APIQuota, 0, 10000), flagWithin("api-staff-quota", f.APIStaffQuota, 0, 10000), flagWithin("api-share", f.APIShare, 1, 100))
}

// lending fills in what the flags and the sandboxes say.
func (f apiFlags) lending(boxes *sandboxes, config sandbox.Config) sandbox.Config {
	if boxes.Fleet != nil {
		config.Budget = boxes.Fleet.Budget
	}
	orNone := func(quota int) int {
		if quota == 0 {
			return -1
		}
		return quota
	}
	config.Pool, config.Grader = boxes.Pool, boxes.Grader
	config.Quota, config.StaffQuota, config.Share = orNone(f.APIQuota), orNone(f.APIStaffQuota), f.APIShare
	return config
}
