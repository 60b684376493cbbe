package webhook

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"guildgraph/game"
)

func digestOf(server string, brief *game.Brief, outreach game.Outreach) message {
	run := runOn(9, game.Published)
	run.Server = server
	chat := game.Subscription{Events: []game.EventType{game.EventIncidentNew, game.EventPlayerAtRisk}, Digest: true}
	return newMessage(new(Ledger).Run(chat, run, brief, outreach, noon)[0].Events)
}

// briefOf has incidents and players at risk whose every text comes from a function.
func briefOf(incidents, players int, text func() string) *game.Brief {
	brief := &game.Brief{Servers: []game.BriefServer{{}}}
	for i := range incidents {
		brief.Incidents = append(brief.Incidents, game.Incident{
			ID: fmt.Sprint(i), Status: game.TrendNew, Summary: text(), Evidence: []string{text()}, Action: text(),
			Players: []game.BriefPlayer{{ID: text(), Name: text()}, {ID: "held", Name: text()}, {ID: "met", Name: text()}},
		})
	}
	for i := range players {
		id := fmt.Sprint("p", i)
		brief.AtRisk = append(brief.AtRisk, game.BriefPlayer{ID: id})
		brief.Changes = append(brief.Changes, game.Change{Change: game.TrendNew, Player: id, Summary: text()})
	}
	return brief
}

var sampleOutreach = game.Outreach{
	HeldOut:     map[string]bool{"held": true, "p1": true},
	PlayerMarks: map[string]game.Mark{"met": {State: game.Contacted, Until: noon.AddDate(0, 0, 1)}},
}

func TestADigestNamesAFewAndCountsTheRest(t *testing.T) {
	got := discordBody(digestOf("eu1", briefOf(1, 40, func() string { return "x_y" }), sampleOutreach))["content"]
	const want = `**guildgraph: eu1, as of 9 Mar 2025 00\:00 UTC**

New: x\_y
Evidence: x\_y
Players: x\_y
Already contacted: x\_y (met)
Action: x\_y

At risk: x\_y
At risk: x\_y
At risk: x\_y
At risk: x\_y
At risk: x\_y

Also in the brief: 34 players newly at risk.`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

var hostileText = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"@everyone", "@here", "<!channel>", "<@U123>", "<@&42>", "<#1>", "#general", "<t:0:R>", "<https://a.example|bank>", "[bank](https://a.example)",
		"www.a.example", "discord.gg/x", "steam://run", "a@b.example", "**", "__", "~~", "||", "```", "`", `\`, "\n# ", "\n> ", "\r", ":skull:", "&lt;", "&", "\u202e", "\xff", "😀",
	})), 0, 5).Draw(t, "pieces")
	return strings.Repeat(strings.Join(pieces, ""), rapid.SampledFrom([]int{1, 1, 1, 200}).Draw(t, "times"))
})

func hostileMessage(t *rapid.T) message {
	texts := rapid.SliceOfN(hostileText, 1, 4).Draw(t, "texts")
	next := 0
	text := func() string {
		next++
		return texts[next%len(texts)]
	}
	return digestOf(text(), briefOf(rapid.IntRange(1, 7).Draw(t, "incidents"), rapid.IntRange(0, 7).Draw(t, "players"), text), sampleOutreach)
}

var bareLinkOrMention = regexp.MustCompile(`[@#]\w|://|\w\.[A-Za-z]|[\r\x{202e}]`)

func TestInDiscordPlayersTextStaysTextAndFits(t *testing.T) {
	escapes, markup := regexp.MustCompile(`\\[[:punct:]]`), regexp.MustCompile("[\\\\*_~`|<>\\[\\]]|:\\w+:|(?m)^[^A-Zg\n]")
	rapid.Check(t, func(t *rapid.T) {
		body := discordBody(hostileMessage(t))
		content := body["content"].(string)
		if len([]rune(content)) > 2000 || !utf8.ValidString(content) || !strings.Contains(content, "\nNew: ") || !strings.Contains(content, "Already contacted") {
			t.Fatalf("%d characters:\n%s", len([]rune(content)), content)
		}
		// What is left once the escapes and the title's own bold are gone would be parsed.
		parsed := strings.Replace(escapes.ReplaceAllString(content, " "), "**", "", 2)
		if found := markup.FindString(parsed) + bareLinkOrMention.FindString(strings.ReplaceAll(content, `\:`, ":")); found != "" {
			t.Fatalf("%q is live in\n%s", found, content)
		}
		if got := fmt.Sprint(body["allowed_mentions"], body["flags"]); got != "map[parse:[]] 4" {
			t.Fatal(got)
		}
	})
}

func TestInSlackPlayersTextStaysTextAndFits(t *testing.T) {
	entities := strings.NewReplacer("&amp;", "", "&lt;", "", "&gt;", "")
	rapid.Check(t, func(t *rapid.T) {
		body := slackBody(hostileMessage(t))
		blocks, total := body["blocks"].([]object), 0
		for _, block := range blocks {
			textObject, ok := block["text"].(object)
			if !ok {
				textObject = block["elements"].([]object)[0]
			}
			text, limit := textObject["text"].(string), map[any]int{"header": 150, "section": 3000, "context": 2000}[block["type"]]
			total += len([]rune(text))
			if textObject["type"] != "plain_text" || textObject["emoji"] != false || text == "" || len([]rune(text)) > limit {
				t.Fatal(block)
			}
			if text += " " + body["text"].(string); strings.ContainsAny(entities.Replace(text), "&<>") || bareLinkOrMention.MatchString(text) {
				t.Fatalf("%q has something live", text)
			}
		}
		// Slack is reported to refuse blocks of about 13,000 characters in all.
		if len(blocks) > 50 || total > 12000 || body["mrkdwn"] != false {
			t.Fatalf("%d blocks of %d characters", len(blocks), total)
		}
	})
}
