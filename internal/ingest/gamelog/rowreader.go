package gamelog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

// rowReader turns the current record into rows. Each kind's add function reads and emits through it.
type rowReader struct {
	*cells
	times   timeReader
	numbers numberReader
	out     *collector
	// server is that of the current record, and defaultServer that of records that name none.
	server, defaultServer *serverRows
	// pending holds the record's rows until all of it is known to be good.
	pending []pendingRow
}

func (r *rowReader) addRow() {
	if r.unusable != nil {
		if r.stored == game.Events && r.has(fEvent) {
			readEvent(r, "") // An event that is skipped needs no other column.
		}
		r.fail(fileError{r.unusable})
		return
	}
	r.pickServer()
	r.add(r)
}

// offerToLayouts fills r.pending, or sets r.problem. A row is skipped only if every layout skips it.
func (r *rowReader) offerToLayouts(layouts []*layout) {
	r.pending, r.lists = r.pending[:0], nil
	var firstSkip error
	taken := false
	for _, r.layout = range layouts {
		before := len(r.pending)
		r.problem = nil
		if r.applyFilters(); r.problem == nil {
			r.addRow()
		}
		if r.problem == nil {
			taken = true
			continue
		}
		if !errors.As(r.problem, new(skipped)) {
			return
		}
		firstSkip, r.pending = cmp.Or(firstSkip, r.problem), r.pending[:before]
	}
	if r.problem = nil; !taken {
		r.problem = firstSkip
	}
}

var roundedID = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d\d$`)

// id returns the word of an id, which is kept as written.
func (r *rowReader) id(field field, cell []byte) game.Word {
	if n := len(cell); n > len("1E+10") && cell[n-3] == '+' && roundedID.Match(cell) {
		r.fail(fileError{fmt.Errorf("the %s %s is a long number that a spreadsheet has rounded, so two ids may have become one; export the column as text", field, cell)})
	}
	if r.source.Separator == 0 && bytes.IndexByte(cell, records.ListSeparator) >= 0 {
		r.failf("%s is a list", field)
	}
	if len(cell) > maxIDBytes {
		r.failf("%s is longer than %d bytes, which is the most that the database can index", field, maxIDBytes)
	}
	return r.word(cell)
}

// word interns a cell, unless the row is already bad.
func (r *rowReader) word(cell []byte) game.Word {
	if r.problem != nil {
		return game.Blank
	}
	return r.server.log.WordOfBytes(cell)
}

func (r *rowReader) required(field field, cell []byte) game.Word {
	if len(cell) == 0 {
		r.failf("%s is empty", field)
	}
	return r.id(field, cell)
}

func (r *rowReader) player(field field) game.Word { return r.required(field, r.cell(field, isNull)) }

func (r *rowReader) guild() game.Word { return r.id(fGuild, r.cell(fGuild, isNoGuild)) }

func (r *rowReader) optional(field field) game.Word { return r.word(r.cell(field, isMissing)) }

// emit adds a row of the layout's kind to those of the current record.
func (r *rowReader) emit(row game.Row) { r.emitAs(asMain, r.stored, row) }

func (r *rowReader) emitAs(how treatment, kind game.Kind, row game.Row) {
	if r.problem == nil {
		r.pending = append(r.pending, pendingRow{Row: row, server: r.server, layout: r.layout, kind: kind, how: how})
	}
}

func (r *rowReader) pickServer() {
	if !r.has(fServer) && r.defaultServer != nil {
		r.server = r.defaultServer
		return
	}
	name := r.cell(fServer, isNull)
	switch {
	case !r.has(fServer):
		r.defaultServer = r.serverNamed([]byte(cmp.Or(string(name), r.out.reader.opts.Server)))
		r.server = r.defaultServer
	case len(name) == 0:
		// Guessing would mix servers.
		r.failf("server is empty; to give such rows one, use --value server:=NAME")
	case r.server == nil || r.server.name != string(name):
		r.server = r.serverNamed(name)
	}
}

func (r *rowReader) serverNamed(name []byte) *serverRows {
	if len(name) > maxServerBytes {
		r.failf("server %s is longer than %d bytes, which is the limit", quote(name), maxServerBytes)
		return nil
	}
	s, err := r.out.server(name)
	if err != nil {
		r.problem = fileError{err}
	}
	return s
}
