package game

import "time"

// SyncReport describes what one sync call did with one server's rows. It is stored,
// for the history of syncs, under these JSON names.
type SyncReport struct {
	Server string    `json:"server"`
	At     time.Time `json:"at"`
	Files  []string  `json:"files"`
	DryRun bool      `json:"dry_run,omitempty"`

	Kinds    []KindReport `json:"kinds"`
	Replaced *Replaced    `json:"replaced,omitempty"`
	// Refused counts rows from before the days that are kept, and Forgotten rows about erased players.
	Refused   int `json:"refused,omitempty"`
	Forgotten int `json:"forgotten,omitempty"`
	// PrunedBefore is the first day that is kept, if this call pruned.
	PrunedBefore Day `json:"pruned_before,omitempty"`
	// IntervalMinutes is the sampling interval, if the call brought a census.
	IntervalMinutes int `json:"interval_minutes,omitempty"`
	// Gaps are the outages of an hour or more within the call's time.
	Gaps          []Gap    `json:"gaps,omitempty"`
	BlanksIgnored int      `json:"blanks_ignored"`
	IdleLooking   []string `json:"idle_looking_zones,omitempty"`
	// Rosters are the doubtful ones that are open, or that this call brought or settled.
	Rosters  []RosterDoubt `json:"doubtful_rosters,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
	// Graph counts what the server holds after the call.
	Graph Totals `json:"graph"`

	// Revision is the server's after a call whose events were appended, and otherwise 0. It is not stored.
	Revision int64 `json:"-"`
}

// MergeReport describes a merge of one server into another.
type MergeReport struct {
	From string `json:"from"`
	Into string `json:"into"`
	// Players and Guilds hold, by old id, the new ids of those whose id was in use on both servers.
	Players map[string]string `json:"renamed_players,omitempty"`
	Guilds  map[string]string `json:"renamed_guilds,omitempty"`
	// PrunedBefore is the first day that is kept, if the merge moved it.
	PrunedBefore Day    `json:"pruned_before,omitempty"`
	Graph        Totals `json:"graph,omitzero"`
}

// KindReport counts a call's rows of one kind. A portrait counts by the cell.
type KindReport struct {
	Kind Kind `json:"kind"`
	// First and Last are the times of its dated rows.
	First    time.Time `json:"first,omitzero"`
	Last     time.Time `json:"last,omitzero"`
	Rows     int       `json:"rows"`
	New      int       `json:"new"`
	Repeated int       `json:"repeated"`
	// Removed counts stored rows that were replaced, or that lost to a conflicting row.
	Removed int `json:"removed"`
}

// Replaced names the rows that a call swapped.
type Replaced struct {
	Kind Kind      `json:"kind"`
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

// Gap is a time that the log did not observe.
type Gap struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Totals counts a server's graph.
type Totals struct {
	Players int `json:"players"`
	Guilds  int `json:"guilds"`
	Stints  int `json:"stints"`
	Quits   int `json:"quits"`
	Ties    int `json:"ties"`
}
