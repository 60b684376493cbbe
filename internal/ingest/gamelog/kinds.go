package gamelog

import (
	"fmt"
	"strings"

	"guildgraph/game"
)

// kindSpec is all that the reader knows of one kind of log.
type kindSpec struct {
	name string
	// stored is the kind of the rows that it gives.
	stored game.Kind
	// fields decide whether a header is of this kind. Extras are bound afterwards, and do not count.
	fields, extras []fieldSpec
	// snapshot is set if the rows show a state, so that the file's name can date them.
	snapshot bool
	// adjust, if set, changes a layout once its fields are bound.
	adjust func(*layout, *evidence)
	// rate, if set, rules the kind in or out, from how the other kinds fit and from the first rows.
	rate func(*layout, *candidates) rating
	// bindOther, if set, is offered each column that holds no field.
	bindOther func(*layout, int)
	// add converts the current record.
	add func(*rowReader)
	// check, if set, returns an error if the file's rows show that the kind was a wrong guess.
	check func(*kindCheck) error
}

// The kinds that are stored as events, and so are not among game.Kinds.
const (
	kindMemberships = "memberships"
	kindMoves       = "moves"
)

// kinds is in order of preference, for a header that fits two equally well.
var kinds = []*kindSpec{
	{
		name: kindMoves, stored: game.Events, rate: rateMoves, add: addMove,
		fields: []fieldSpec{
			required(fTime, "changedat movedat changetime changedate"+rowTimes), required(fPlayer, players),
			required(fOldGuild, qualified(oldQualifiers, guildStems+" "+groupStems)+cross(cross("left", guildStems), "id -")+"? old from"),
			required(fNewGuild, qualified(newQualifiers, guildStems+" "+groupStems)+cross(cross("joined", guildStems), "id -")+"?"+guilds+"new to"),
			optional(fEvent, "reason "+events), date, server,
		},
		extras: []fieldSpec{account, playerName, groupType},
	},
	{
		name: kindMemberships, stored: game.Events, rate: rateMemberships, add: addMembership,
		fields: []fieldSpec{
			required(fStart, cross(cross("joined join guildjoined guildjoin entered", "on "+whenEndings), timeEndings)+"datejoined membersince memberfrom validfrom"+
				"?"+cross(cross("start started begin from", "on "+whenEndings), timeEndings)+"datefrom since createdat"),
			optional(fEnd, cross(cross("left leave quit departed removed exit exited", "on "+whenEndings), timeEndings)+"dateleft memberuntil memberto validto validuntil"+
				"?"+cross(cross("end ended stop to", "on "+whenEndings), timeEndings)+"dateto until deletedat"),
			required(fPlayer, players), required(fGuild, groups),
			optional(fEvent, cross("leave left end exit", "reason type")+"? reason status"), server,
		},
		extras: []fieldSpec{account, playerName, guildName, groupType},
	},
	{
		name: game.Purchases.String(), stored: game.Purchases, rate: ratePurchases, add: addPurchase,
		fields: []fieldSpec{
			required(fTime, cross(cross("purchase purchased paid payment transaction order", "time at ts timestamp datetime date"), timeEndings)+rowTimes),
			required(fPlayer, players+ids("customer payer buyer")),
			required(fAmount, cross("amountusd priceusd usdamount usdprice usdvalue usd amount price pricepaid amountpaid purchaseamount paymentamount", "- eur cents micros")+"eur"+
				" ?"+cross("revenue gross total ordertotal value cost spend spent paid", "usd - cents micros")),
			optional(fItem, ids("sku product")+"?"+ids("item offer bundle package")), optional(fCurrency, "currency currencycode isocurrencycode"),
			optional(fID, cross("transaction txn tx order purchase payment receipt", "id no number")+"? id"),
			optional(fStatus, "status state"+cross("payment order purchase transaction", "status state type")+"? "+strings.Replace(events, "?", "", 1)), date, server,
		},
		extras: []fieldSpec{account, playerName, optional(fQuantity, "quantity qty")},
	},
	{
		name: game.Sessions.String(), stored: game.Sessions, adjust: adjustSessions, rate: rateSessions, add: addSession,
		fields: []fieldSpec{
			required(fStart, cross(cross("start started sessionstart login logon begin", whenEndings), timeEndings)+"? from"+times),
			required(fEnd, cross(cross("end ended sessionend logout logoff stop finish", whenEndings), timeEndings)+"? to until"),
			optional(fDuration, cross("duration sessionduration sessionlength", durationEndings)+"? length playtime seconds minutes"),
			required(fPlayer, players), anyGuild, optional(fZone, zones),
			optional(fActivity, "activity activitytype gameplay gameplaytype mode gamemode ? kind type"), level, class, race, date, server,
		},
		extras: []fieldSpec{account, playerName, guildName},
	},
	{
		name: game.Events.String(), stored: game.Events, adjust: adjustEvents, rate: rateEvents, add: addEvent,
		fields: []fieldSpec{
			required(fTime, rowTimes), required(fPlayer, ids("target")+"targets[] targets[]id targetids[] "+players+playerLists+playerIDLists+"? members players"),
			required(fGuild, groups), required(fEvent, events), actor, date, server,
		},
		extras: []fieldSpec{fromServer, toServer, fromID, toID, account, playerName, guildName, groupType},
	},
	{
		name: game.Interactions.String(), stored: game.Interactions, add: addInteraction,
		fields: []fieldSpec{
			required(fTime, rowTimes), required(fPlayer, players+firsts+ids(senders)), required(fOther, seconds+ids(targets)+"?"+friends),
			required(fKind, "kind interaction interactiontype interactionkind type action actiontype ? eventtype eventname event"),
			optional(fWeight, "weight ? count strength"), optional(fID, "? id interactionid eventid messageid uuid"), date, server,
		},
		extras: []fieldSpec{playerName},
	},
	{
		name: game.Census.String(), stored: game.Census, snapshot: true, adjust: adjustCensus, rate: rateCensus,
		add: addReading, check: (*kindCheck).checkCensus,
		fields: []fieldSpec{
			required(fTime, rowTimes), required(fPlayer, players+"? name"), required(fGuild, guilds), required(fZone, zones), level, class, race, date, server,
		},
		extras: []fieldSpec{account, playerName, guildName},
	},
	{
		name: game.Friends.String(), stored: game.Friends, rate: rateFriends, add: addFriends,
		fields: []fieldSpec{
			required(fPlayer, players+firsts), required(fOther, friends+seconds+"friends[] friends[]id friendids[]"),
			optional(fTime, times+"since friendssince addedat ? createdat created"), optional(fEvent, events),
			optional(fIntimacy, "intimacy closeness affinity ? weight strength"), date, server,
		},
		extras: []fieldSpec{playerName},
	},
	{
		name: game.Rosters.String(), stored: game.Rosters, snapshot: true, rate: rateRosters, bindOther: bindRosterNumber,
		add: addMembers, check: (*kindCheck).checkRosters,
		fields: []fieldSpec{
			required(fTime, times), required(fGuild, groups), required(fPlayer, players+playerLists+playerIDLists+"? name"),
			optional(fRank, "rank guildrank memberrank rankname role guildrole position title"), date, server,
		},
		extras: []fieldSpec{account, playerName, guildName, groupType, level, class, race},
	},
	{
		name: game.PlayerPortraits.String(), stored: game.PlayerPortraits, snapshot: true, rate: ratePlayers, bindOther: bindCustom,
		add: addPlayerPortrait, check: (*kindCheck).checkPortraits,
		fields: []fieldSpec{
			required(fPlayer, players+"? id"), optional(fTime, times+"? updatedat"),
			optional(fName, cross(playerStems, "name")+"name nickname nick displayname"), level, class, race, date, server,
		},
		extras: []fieldSpec{account},
	},
	{
		name: game.GuildPortraits.String(), stored: game.GuildPortraits, snapshot: true, rate: rateGuilds, bindOther: bindCustom,
		add: addGuildPortrait, check: (*kindCheck).checkPortraits,
		fields: []fieldSpec{
			required(fGuild, guilds+"? id"), optional(fTime, times+"? updatedat"), optional(fName, cross(guildStems, "name")+"name displayname"),
			optional(fType, "type"+cross(guildStems, "type")+"? kind category"), optional(fLevel, "level lvl lv"+cross(guildStems, "level lvl")),
			optional(fCapacity, "capacity maxmembers maxsize memberlimit membercap"), optional(fOpen, "open isopen recruiting isrecruiting"),
			optional(fMinLevel, "minlevel minimumlevel levelmin requiredlevel levelrequirement"),
			optional(fClasses, "classes wantedclasses classeswanted allowedclasses"), date, server,
		},
		extras: []fieldSpec{groupType},
	},
}

// StoredKind returns the kind of the rows that a kind of log gives.
func StoredKind(name string) (game.Kind, error) {
	var names []string
	for _, kind := range kinds {
		if strings.EqualFold(kind.name, name) {
			return kind.stored, nil
		}
		names = append(names, kind.name)
	}
	return 0, fmt.Errorf("%q is not a kind of log; the kinds are %s", name, strings.Join(names, ", "))
}
