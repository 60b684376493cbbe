package gamelog

import (
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"guildgraph/game"
	"guildgraph/internal/identity"
)

// similarIDs finds the ids of one server that look the same to a person.
type similarIDs struct {
	// seen has one bit for each role in which a word has been met.
	seen   []uint8
	byFold [2]map[uint64]game.Word
}

const (
	rolePlayer = iota
	roleGuild
)

// checkIDs looks at the ids of a row that are new to the call.
func (f *findings) checkIDs(p *pendingRow) {
	if p.Guild == game.Blank && p.how == asMain && (p.kind == game.Census || p.kind == game.Sessions || p.kind == game.Rosters) {
		f.hasNoGuild = true
	}
	f.checkID(p, p.Player, rolePlayer)
	f.checkID(p, p.Guild, roleGuild)
	// A rename may change only the letter case.
	if p.Other != game.Blank && p.kind != game.Events {
		f.checkID(p, p.Other, rolePlayer)
	}
}

func (f *findings) checkID(p *pendingRow, id game.Word, role int) {
	s := p.server
	ids := &s.ids
	if id <= game.Blank || int(id) < len(ids.seen) && ids.seen[id]&(1<<role) != 0 {
		return
	}
	for len(ids.seen) <= int(id) {
		ids.seen = append(ids.seen, 0)
	}
	ids.seen[id] |= 1 << role
	text := s.log.Text(id)
	if role == roleGuild && (text == "0" || text == "0.0") && p.layout.stored != game.GuildPortraits {
		f.guildZero = true
	}
	if isDigits([]byte(text)) {
		return
	}
	if ids.byFold[role] == nil {
		ids.byFold[role] = map[uint64]game.Word{}
	}
	key := xxhash.Sum64String(fold(text))
	other, ok := ids.byFold[role][key]
	if !ok {
		ids.byFold[role][key] = id
		return
	}
	if identity.Spelling(text) == identity.Spelling(s.log.Text(other)) {
		return // A sync makes them one.
	}
	if f.similar++; f.similar == 1 {
		f.firstSimilar = quoteASCII(s.log.Text(other)) + " and " + quoteASCII(text)
	}
}

// fold removes the differences of letter case, Unicode form, spacing and invisible characters.
func fold(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(text))
	return strings.Join(strings.Fields(caseFolder.String(text)), " ")
}

// caseFolder has no state, so it is safe for concurrent use.
var caseFolder = cases.Fold()
