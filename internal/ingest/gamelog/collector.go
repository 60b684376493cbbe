package gamelog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"guildgraph/game"
)

const (
	// maxServers catches a column of other values that was mistaken for the server.
	maxServers = 10_000
	// Neo4j indexes a server's name and an id together, in a key of about 8,100 bytes at most.
	maxServerBytes, maxIDBytes = 1000, 7000
)

// serverLog is one server's rows from all files.
type serverLog struct {
	log    *game.Log
	ids    similarIDs
	starts fileStarts
}

// serverRows is one server's share of a file.
type serverRows struct {
	*serverLog
	name string
	rows int64
	// reached is set once the server has any row from the file, even one side of a transfer.
	reached bool

	// These are added to the log at the end of the file.
	latest map[attrKey]game.Row
	sums   map[attrKey]float64
	stints []stint
	// pages holds those of the log's pages in which the file's start has been noted, and lastPage the latest.
	pages    map[game.PageKey]bool
	lastPage game.PageKey
}

// attrKey names one cell of a portrait. In serverRows.latest its time is the start of a day.
type attrKey struct {
	kind game.Kind
	row  game.Row
}

// treatment says what becomes of a pending row.
type treatment uint8

const (
	// asMain adds a row of the file's own kind.
	asMain treatment = iota
	// asExtra adds a portrait row that came with a row of another kind.
	asExtra
	// asLatest keeps only each day's last value, since a census repeats a name in every sweep.
	asLatest
	// asSum adds Amount to a portrait's cell.
	asSum
	// asStint keeps a membership, to be compared with the player's others.
	asStint
)

type pendingRow struct {
	game.Row
	server *serverRows
	layout *layout
	kind   game.Kind
	how    treatment
	// end is the end of a stint.
	end game.Time
}

// collector adds a file's good rows to the logs of their servers.
type collector struct {
	reader  *Reader
	report  *Report
	found   *findings
	servers map[string]*serverRows
	// gaveRows holds the mappings that have given a row. lastMapping saves a lookup for most rows.
	gaveRows    map[*mapping]bool
	lastMapping *mapping
	// from and to are the times of the first and the last dated row.
	from, to game.Time
}

// commit adds the rows of a good record.
func (c *collector) commit(pending []pendingRow) error {
	c.report.Rows++
	if len(pending) == 0 {
		return nil
	}
	pending[0].server.rows++
	for i := range pending {
		p := &pending[i]
		if p.layout.mapping != c.lastMapping {
			c.lastMapping, c.gaveRows[p.layout.mapping] = p.layout.mapping, true
		}
		c.found.checkIDs(p)
		switch s := p.server; p.how {
		case asMain, asExtra:
			c.store(s, p.kind, p.Row)
		case asLatest:
			s.keepLatest(p)
		case asSum:
			if s.sums == nil {
				s.sums = map[attrKey]float64{}
			}
			s.sums[attrKey{p.kind, game.Row{Time: p.Time, Player: p.Player, Guild: p.Guild, Label: p.Label}}] += p.Amount
		case asStint:
			s.stints = append(s.stints, stint{player: p.Player, guild: p.Guild, exit: p.Label, start: p.Time, end: p.end})
		}
	}
	return c.checkRowLimit()
}

func (c *collector) checkRowLimit() error {
	if max(c.reader.rows, c.report.Rows) > c.reader.opts.Limits.Rows {
		return fmt.Errorf("the call holds more than %d rows, which is the limit; sync fewer files at a time", c.reader.opts.Limits.Rows)
	}
	return nil
}

func (c *collector) store(s *serverRows, kind game.Kind, row game.Row) {
	if kind.HasRowIDs() {
		s.noteStart(game.PageKey{Kind: kind, Day: game.PageDay(row.Time)})
	}
	s.log.Add(kind, row)
	s.reached = true
	c.reader.rows++
	if row.Time != game.Undated {
		c.from, c.to = min(c.from, row.Time), max(c.to, row.Time)
	}
}

func (s *serverRows) keepLatest(p *pendingRow) {
	key := attrKey{p.kind, game.Row{Time: game.Time(game.PageDay(p.Time)), Player: p.Player, Guild: p.Guild, Label: p.Label}}
	old, ok := s.latest[key]
	// Of two values at one time the smaller text is kept, as it does when rows are merged.
	if !ok || cmp.Or(cmp.Compare(p.Time, old.Time), cmp.Compare(s.log.Text(old.Value), s.log.Text(p.Value))) > 0 {
		if s.latest == nil {
			s.latest = map[attrKey]game.Row{}
		}
		s.latest[key] = p.Row
	}
}

// flush adds the rows that waited for the end of the file.
func (c *collector) flush(s *serverRows, stintsHaveEnds bool) {
	for key, row := range s.latest {
		c.store(s, key.kind, row)
	}
	for key, sum := range s.sums {
		key.row.Value = s.log.Word(strconv.FormatFloat(sum, 'f', -1, 64))
		c.store(s, key.kind, key.row)
	}
	c.storeStints(s, stintsHaveEnds)
}

// server returns the file's share of the named server.
func (c *collector) server(name []byte) (*serverRows, error) {
	if s := c.servers[string(name)]; s != nil {
		return s, nil
	}
	logs := c.reader.logs
	if logs[string(name)] == nil {
		logs[string(name)] = &serverLog{log: new(game.Log), starts: fileStarts{}}
	}
	s := &serverRows{name: string(name), serverLog: logs[string(name)], pages: map[game.PageKey]bool{}}
	c.servers[s.name] = s
	if len(logs) > maxServers {
		return s, fmt.Errorf("the call names more than %d servers, which is the limit", maxServers)
	}
	return s, nil
}

// describe fills in the report's time span and servers.
func (c *collector) describe(r *Report) {
	if c.from <= c.to {
		r.From, r.To = c.from.UTC(), c.to.UTC()
	}
	for _, name := range slices.Sorted(maps.Keys(c.servers)) {
		if r.Servers == nil {
			r.Servers = map[string]int64{}
		}
		if server := c.servers[name]; server.rows > 0 {
			r.Servers[name] = server.rows
		} else if server.reached {
			r.TransfersTo = append(r.TransfersTo, name)
		}
	}
}
