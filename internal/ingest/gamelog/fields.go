package gamelog

import (
	"strings"
	"sync"

	"guildgraph/game"
)

// field is a meaning that a column can have.
type field int

const (
	fServer field = iota
	fTime
	fDate
	fStart
	fEnd
	fDuration
	fPlayer
	fOther
	fActor
	fAccount
	fGuild
	fGuildName
	fGroupType
	fOldGuild
	fNewGuild
	fFrom
	fTo
	fFromServer
	fToServer
	fZone
	fEvent
	fKind
	fActivity
	fRank
	fWeight
	fIntimacy
	fAmount
	fQuantity
	fItem
	fCurrency
	fStatus
	fID
	// The fields from here on are columns of a portrait.
	fName
	fLevel
	fClass
	fRace
	fType
	fCapacity
	fOpen
	fMinLevel
	fClasses
	fieldCount
)

var fieldNames = [fieldCount]string{
	fServer: "server", fTime: "time", fDate: "date", fStart: "start", fEnd: "end", fDuration: "duration",
	fPlayer: "player", fOther: "other", fActor: "actor", fAccount: game.AttrAccount,
	fGuild: "guild", fGuildName: "guild_name", fGroupType: "group_type", fOldGuild: "old_guild", fNewGuild: "new_guild",
	fFrom: "from", fTo: "to", fFromServer: "from_server", fToServer: "to_server",
	fZone: "zone", fEvent: "event", fKind: "kind", fActivity: "activity", fRank: "rank", fWeight: "weight", fIntimacy: "intimacy",
	fAmount: "amount", fQuantity: "quantity", fItem: "item", fCurrency: "currency", fStatus: "status", fID: "id",
	fName: game.AttrName, fLevel: game.AttrLevel, fClass: game.AttrClass, fRace: game.AttrRace,
	fType: game.AttrType, fCapacity: game.AttrCapacity, fOpen: game.AttrOpen, fMinLevel: game.AttrMinLevel, fClasses: game.AttrClasses,
}

func (f field) String() string { return fieldNames[f] }

// fieldSpec is a field of one kind of log, with the column names that stand for it.
type fieldSpec struct {
	field    field
	required bool
	// ranks maps each alias, normalized, to its place in the order of preference.
	// It is built on first use, to keep the program's start fast.
	ranks func() map[string]int
}

// firstUncertain is the rank from which an alias often means something else.
const firstUncertain = 1 << 15

// optional makes a fieldSpec from aliases, best first. Those after "?" are uncertain.
func optional(f field, aliases string) fieldSpec {
	certain, uncertain, _ := strings.Cut(aliases, "?")
	return fieldSpec{field: f, ranks: sync.OnceValue(func() map[string]int {
		ranks := map[string]int{}
		for i, list := range []string{certain, uncertain} {
			for rank, alias := range strings.Fields(list) {
				if _, ok := ranks[alias]; !ok {
					ranks[alias] = i*firstUncertain + rank
				}
			}
		}
		return ranks
	})}
}

func required(f field, aliases string) fieldSpec {
	s := optional(f, aliases)
	s.required = true
	return s
}

// matches reports whether one of the column's keys is an alias.
func (s fieldSpec) matches(c column) bool {
	for _, key := range c.keys {
		if _, ok := s.ranks()[key]; ok {
			return true
		}
	}
	return false
}

// cross joins every stem to every ending, ordered by ending. "-" is the empty ending.
func cross(stems, endings string) string {
	var b strings.Builder
	for ending := range strings.FieldsSeq(endings) {
		for stem := range strings.FieldsSeq(stems) {
			b.WriteString(" " + strings.Trim(stem+ending, "-"))
		}
	}
	return b.String() + " "
}

// ids lists the names of a column that identifies something. An id is better than a name.
func ids(stems string) string {
	return cross(stems, idEndings) + cross("id", stems) + cross(stems, "- name tag")
}

// qualified lists names such as old_guild_id, guild_old and guild_id_old.
func qualified(qualifiers, stems string) string {
	return cross(cross(qualifiers, stems), "id guid - name tag") + cross(cross(stems, "id - name"), qualifiers)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

const (
	playerStems = "player character char avatar toon member user account"
	guildStems  = "guild clan alliance corporation corp tribe legion club"
	// groupStems name a guild in some games, and something else in others.
	groupStems      = "group ally team squad crew fleet syndicate organization org"
	serverStems     = "server realm world"
	idEndings       = "id guid uuid uid key no"
	timeEndings     = "- utc ms millis us micros ns s sec seconds unix epoch"
	durationEndings = "s sec secs seconds ms msec millis milliseconds min mins minutes hours -"
	whenEndings     = "- time at ts timestamp datetime date"
	oldQualifiers   = "old from previous prev former before source src"
	newQualifiers   = "new to next after into target destination dest dst"
)

// Aliases that several kinds share.
var (
	// A character is a better player than the account that owns it.
	players = ids("player") + ids("character char avatar toon") + ids("member user account") + "roleid uid pid userpseudoid distinctid "
	// playerLists name nested lists of players, and playerIDLists cells such as "a, b".
	playerLists   = cross("members players users characters", "[] []id []entityid []tag") + cross("memberids playerids userids characterids", "[]")
	playerIDLists = " memberids playerids userids characterids "
	guilds        = ids(guildStems) + "gid "
	groups        = guilds + "?" + ids(groupStems)
	times         = cross("time timestamp ts datetime"+cross("event snapshot log query sample", "time timestamp ts at datetime")+
		"unixtime unixtimestamp epoch utctime occurredat observedat recordedat loggedat seenat asof snapshot when at t", timeEndings)
	// rowTimes adds names that portraits must not use: there they date the account, not the row.
	rowTimes = times + "? createdat created sentat servertime clienttime "
	zones    = ids("zone map area location instance scene dungeon") + "?" + ids("place room region")
	events   = "event eventtype eventname action actiontype change changetype operation op ? type kind"
	senders  = "sender from fromplayer fromuser source sourceplayer src actor attacker initiator seller"
	targets  = "receiver recipient to toplayer touser target targetplayer dst destination defender victim buyer partner peer"
	firsts   = cross("player user char character", "a 1 aid 1id id1 ida")
	seconds  = ids("other otherplayer otheruser") + cross("player user char character", "b 2 bid 2id id2 idb")
	friends  = ids("friend friendplayer frienduser buddy")
)

// Fields that several kinds share.
var (
	server    = optional(fServer, ids("server realm")+"?"+cross("world gameserver", "id - name"))
	date      = optional(fDate, "date day dt ds"+cross("event snapshot log partition", "date day")+"asofdate")
	level     = optional(fLevel, "level lvl lv"+cross(playerStems, "level lvl"))
	class     = optional(fClass, "class"+cross(playerStems, "class")+"classname classid profession job")
	race      = optional(fRace, "race"+cross(playerStems, "race")+"racename raceid")
	account   = optional(fAccount, ids("account"))
	groupType = optional(fGroupType, cross("group org organization "+guildStems, "type kind")+"? type kind category")
	actor     = optional(fActor, ids("actor by kickedby kicker initiator operator officer")+ids("removedby bannedby performedby executor"))
	// These two have no aliases, because they are found from the name of the id's column.
	playerName = optional(fName, "")
	guildName  = optional(fGuildName, "")

	anyGuild  = optional(fGuild, guilds)
	anyPlayer = optional(fPlayer, players)
)
