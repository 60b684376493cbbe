package wire

import "guildgraph/game"

// PlanQuery asks for a plan.
type PlanQuery struct {
	Size int           `query:"size" minimum:"1" maximum:"10000" default:"50"`
	By   game.PlanGoal `query:"by" enum:"quit,lapse,return" default:"quit"`
}
