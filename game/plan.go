package game

// PlanGoal says what a plan is to prevent, or to bring about.
type PlanGoal string

// The goals of a plan.
const (
	PlanByQuit   PlanGoal = "quit"
	PlanByLapse  PlanGoal = "lapse"
	PlanByReturn PlanGoal = "return"
)

// Plan lists whom to contact, in the order in which they were chosen.
type Plan struct {
	Picks []Pick `json:"items"`
	// Notes say what limits it, such as logs that cannot tell who is playing.
	Notes []string `json:"notes"`
}

// Pick is one player of a plan.
type Pick struct {
	Server    string   `json:"server"`
	Player    string   `json:"player"`
	Name      string   `json:"name,omitempty"`
	Guild     *string  `json:"guild"`
	GuildName string   `json:"guild_name,omitempty"`
	Chance    float64  `json:"chance" doc:"Their quit risk, lapse risk or return chance."`
	Gain      float64  `json:"gain" doc:"The value at stake that they add to those before them."`
	Total     float64  `json:"total" doc:"The sum of the gains so far."`
	Reasons   []string `json:"reasons"`
}
