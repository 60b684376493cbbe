package features

// The first so many names of each sort become features.
const (
	maxRelations  = 8
	maxActivities = 12
	maxColumns    = 24
)
