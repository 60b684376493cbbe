package game

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// MarkState says what the team has done about a player or an incident.
type MarkState string

// Only a snoozed player or incident steps back in the brief.
const (
	Contacted MarkState = "contacted"
	Snoozed   MarkState = "snoozed"
)

// Mark is a team member's note on a player or an incident, each of which has one
// at most. The JSON names are a stored format.
type Mark struct {
	// One of Player and Incident is set, to an id.
	Player   string     `json:"player,omitempty"`
	Incident string     `json:"incident,omitempty"`
	State    MarkState  `json:"state" enum:"contacted,snoozed"`
	Note     string     `json:"note"`
	By       string     `json:"by" doc:"Who made it; empty if nobody said."`
	At       time.Time  `json:"at"`
	Until    time.Time  `json:"until" doc:"When it expires."`
	Earlier  []MarkNote `json:"earlier,omitempty" doc:"The notes of the marks that this one replaced, newest first; at most 20."`
}

// MarkNote is a note that a later one has replaced.
type MarkNote struct {
	Note string    `json:"note"`
	By   string    `json:"by"`
	At   time.Time `json:"at"`
}

// After returns the mark with the notes of the one that it replaces, which may be nil.
func (m Mark) After(old *Mark) Mark {
	if old == nil {
		return m
	}
	m.Earlier = slices.Clone(m.Earlier)
	if old.Note != "" && old.Note != m.Note {
		m.Earlier = append(m.Earlier, MarkNote{old.Note, old.By, old.At})
	}
	m.Earlier = append(m.Earlier, old.Earlier...)
	m.Earlier = m.Earlier[:min(len(m.Earlier), maxEarlierNotes)]
	return m
}

// The limits of a mark.
const (
	maxNoteLength   = 1000
	maxByLength     = 100
	maxEarlierNotes = 20
	maxMarkTime     = 366 * 24 * time.Hour
)

// DefaultDays is how long a mark lasts unless its maker says otherwise.
func (s MarkState) DefaultDays() int {
	if s == Snoozed {
		return 7
	}
	return 30
}

// Check says what is wrong with a mark, if anything.
func (m Mark) Check() error {
	switch text := m.Note + " " + m.By; {
	case (m.Player == "") == (m.Incident == ""):
		return Errorf(ErrInvalid, "give the id of one player or one incident")
	case m.State != Contacted && m.State != Snoozed:
		return Errorf(ErrInvalid, "a mark is contacted or snoozed, not %.50q", m.State)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return Errorf(ErrInvalid, "a note and its author's name must be UTF-8 text")
	case utf8.RuneCountInString(m.Note) > maxNoteLength:
		return Errorf(ErrInvalid, "a note has at most %d characters", maxNoteLength)
	case utf8.RuneCountInString(m.By) > maxByLength:
		return Errorf(ErrInvalid, "an author's name has at most %d characters", maxByLength)
	case !m.Until.After(m.At) || time.Until(m.Until) > maxMarkTime:
		return Errorf(ErrInvalid, "a mark lasts from 1 to 366 days")
	}
	return nil
}

// IsSnoozed is false for a nil mark.
func (m *Mark) IsSnoozed() bool { return m != nil && m.State == Snoozed }

// Outreach is what a team should know before it contacts a server's players. Its
// keys are present ids. The zero value has no marks and holds nobody out.
type Outreach struct {
	// PlayerMarks and IncidentMarks may hold marks that have expired.
	PlayerMarks, IncidentMarks map[string]Mark
	// HeldOut holds the players whom a running campaign leaves alone, and HeldOutGuilds the guilds that they were picked in.
	HeldOut, HeldOutGuilds map[string]bool
}

// With returns the outreach with one mark set. It does not change o.
func (o Outreach) With(mark Mark) Outreach {
	marks, id := &o.PlayerMarks, mark.Player
	if id == "" {
		marks, id = &o.IncidentMarks, mark.Incident
	}
	*marks = maps.Clone(*marks)
	(*marks)[id] = mark
	return o
}

// PlayerMark returns a player's mark, or nil if none is in force at now.
func (o Outreach) PlayerMark(id string, now time.Time) *Mark { return inForce(o.PlayerMarks, id, now) }

// IncidentMark does the same for an incident.
func (o Outreach) IncidentMark(id string, now time.Time) *Mark {
	return inForce(o.IncidentMarks, id, now)
}

func inForce(marks map[string]Mark, id string, now time.Time) *Mark {
	if until := marks[id].Until; !until.After(now) {
		return nil
	}
	return new(marks[id])
}

// LeavesAlone reports whether a running campaign holds out a player, or the guild that they are in.
func (o Outreach) LeavesAlone(player, guild string) bool {
	return o.HeldOut[player] || o.HeldOutGuilds[guild]
}
