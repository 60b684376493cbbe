package game

import "time"

// Checks says whether a server's logs can be trusted, and what they support.
type Checks struct {
	Server string `json:"server"`
	// Until is the instant as of which the feeds are judged.
	Until time.Time `json:"until,omitzero"`
	// Failing is true if any feed or export is.
	Failing bool           `json:"failing"`
	Feeds   []Feed         `json:"feeds"`
	Exports []ExportStatus `json:"exports"`
	// Findings are the warnings of the latest syncs.
	Findings []string `json:"findings"`
	// Scores says which scores the feeds support, and Additions what one more kind of log would add.
	Scores    []ScoreSupport `json:"scores"`
	Additions []Addition     `json:"additions"`
}

// FeedState says how a feed stands against its own rhythm.
type FeedState string

// The states of a feed.
const (
	FeedOK FeedState = "ok"
	// FeedOnce has rows of one day, or undated ones, so it has no rhythm and cannot be late.
	FeedOnce FeedState = "once"
	// FeedFailing is late, or its latest rows are unlike the usual ones.
	FeedFailing FeedState = "failing"
	// FeedEnded has been silent for so long that it is no longer expected.
	FeedEnded FeedState = "ended"
)

// Feed is one kind of log on one server. What is usual is nil until there are enough earlier days.
type Feed struct {
	Kind     Kind      `json:"kind"`
	State    FeedState `json:"state"`
	Problems []string  `json:"problems"`
	// Effect says what a run does about it, and is empty if the run uses all of the feed.
	Effect string `json:"effect,omitempty"`
	// LastRow is zero if all its rows are undated.
	LastRow time.Time `json:"last_row,omitzero"`
	// EveryDays is the longest usual distance between two days with rows.
	EveryDays *int `json:"every_days"`
	// Rows counts those of its last day.
	Rows      int          `json:"rows"`
	UsualRows *int         `json:"usual_rows"`
	Columns   []FeedColumn `json:"columns"`
}

// FeedColumn is one column of a feed on its last day. Each kind of event or interaction counts as a column.
type FeedColumn struct {
	Name    string `json:"name"`
	Failing bool   `json:"failing"`
	// Filled is the share of the rows that have it.
	Filled      float64  `json:"filled"`
	UsualFilled *float64 `json:"usual_filled"`
	// Median is nil unless it holds numbers.
	Median      *float64 `json:"median"`
	UsualMedian *float64 `json:"usual_median"`
}

// ScoreSupport says whether the feeds support some scores, and from what or why not.
type ScoreSupport struct {
	Scores    []string `json:"scores"`
	Supported bool     `json:"supported"`
	Basis     string   `json:"basis"`
}

// Addition is what a kind of log that the server lacks would add.
type Addition struct {
	Kind Kind   `json:"kind"`
	Adds string `json:"adds"`
}

// ExportState says whether an export has a server's current run.
type ExportState string

// The states of an export.
const (
	ExportCurrent ExportState = "current"
	// ExportBehind has yet to be written.
	ExportBehind ExportState = "behind"
	// ExportFailing is behind, and the last attempt to write it failed.
	ExportFailing ExportState = "failing"
)

// ExportStatus is how one of the exports in the settings stands for one server.
type ExportStatus struct {
	Name  string      `json:"name"`
	Table string      `json:"table"`
	State ExportState `json:"state"`
	// Run is the one that it holds, written at WrittenAt. Both are empty until the first.
	Run       string    `json:"run,omitempty"`
	WrittenAt time.Time `json:"written_at,omitzero"`
	Error     string    `json:"error,omitempty"`
}
