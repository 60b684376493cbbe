package experiment

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"strings"

	"guildgraph/game"
)

// Ticket is what a recommendation_id says of its answer. Since the id carries
// it, answering stores nothing, and any process can take the feedback.
type Ticket struct {
	Model, Experiment, Arm, Player string
	// List and Explored are as in game.Feedback.
	List     []game.GuildHash
	Explored bool
}

// An id is the URL-safe Base64 of:
//
//	1 byte    ticketFormat
//	8 bytes   random
//	1 byte   the number of guilds, plus explored; not in format 1
//	4 bytes  each guild's hash
//	text     the four fields, with a zero byte between them
//	4 bytes   CRC-32 of the server's name and all of the above
const (
	ticketFormat = 2
	explored     = 0x80
	// maxListed is how many of an answer's guilds its id holds.
	maxListed  = 10
	ticketHead = 9
)

// Issue returns a new id for an answer on a server.
func (t Ticket) Issue(server string) string {
	b := append(make([]byte, 0, 128), server...)
	b = binary.BigEndian.AppendUint64(append(b, ticketFormat), rand.Uint64())
	listed := t.List[:min(len(t.List), maxListed)]
	b = append(b, byte(len(listed)))
	if t.Explored {
		b[len(b)-1] |= explored
	}
	for _, guild := range listed {
		b = binary.BigEndian.AppendUint32(b, uint32(guild))
	}
	for _, field := range [...]string{t.Model, t.Experiment, t.Arm} {
		b = append(append(b, field...), 0)
	}
	b = append(b, t.Player...)
	b = binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b))
	return base64.RawURLEncoding.EncodeToString(b[len(server):])
}

// ReadTicket reverses Issue. It fails for an id that is damaged, or another server's.
func ReadTicket(server, id string) (Ticket, bool) {
	b, err := base64.RawURLEncoding.DecodeString(id)
	// The decoder lets other spellings through, and each would count as another answer.
	if err != nil || len(b) <= ticketHead+crc32.Size || b[0] != ticketFormat && b[0] != 1 || base64.RawURLEncoding.EncodeToString(b) != id {
		return Ticket{}, false
	}
	end := len(b) - crc32.Size
	var t Ticket
	text := b[ticketHead:end]
	if b[0] == ticketFormat {
		guilds := int(text[0] &^ explored)
		for t.Explored, text = text[0]&explored != 0, text[1:]; len(t.List) < guilds && len(text) >= 4; text = text[4:] {
			t.List = append(t.List, game.GuildHash(binary.BigEndian.Uint32(text)))
		}
	}
	fields := strings.SplitN(string(text), "\x00", 4)
	if len(fields) < 4 || crc32.ChecksumIEEE(append([]byte(server), b[:end]...)) != binary.BigEndian.Uint32(b[end:]) {
		return Ticket{}, false
	}
	t.Model, t.Experiment, t.Arm, t.Player = fields[0], fields[1], fields[2], fields[3]
	return t, true
}
