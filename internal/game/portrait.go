package game

// The portrait columns that have a meaning of their own. Any other column
// keeps its name behind AttrPrefix. These are also the graph's property names.
const (
	AttrName  = "name"
	AttrLevel = "level"
	// Of players.
	AttrClass = "class"
	AttrRace  = "race"
	// Of guilds. Open is "true" or "false"; Classes is a list joined by ListSeparator.
	AttrType     = "type"
	AttrCapacity = "capacity"
	AttrOpen     = "open"
	AttrMinLevel = "min_level"
	AttrClasses  = "classes"

	AttrPrefix    = "attr_"
	ListSeparator = "|"
)

// Portrait holds what is known of a player or guild: column name to text.
type Portrait map[string]string
