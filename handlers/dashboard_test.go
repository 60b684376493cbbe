package handlers_test

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/store"
)

const markup = "<script>alert(1)</script><img src=x>"

// The sample's made-up run has no models, so the cards that need one fail, each on its own.
func TestTheDashboard(t *testing.T) {
	s := newServiceWithBrief(t).sync("guild,name\nblue,"+markup+"\n", "player,name\nold,=1+1\n")
	s.pipeline.Config.Experiments = config.Experiments{{Name: s.server, Arms: []config.Arm{{Name: "a"}, {Name: "b", Model: "level"}}}}
	b := s.start().browse()
	for _, step := range []struct {
		name  string
		check func(tab)
	}{
		{"the overview ranks players, marks gaps and searches", overviewRanksAndSearches},
		{"a guild's members can be picked by keyboard", guildByKeyboard},
		{"a player has reasons, history and friends, and markup stays text", playerAndMarkup},
		{"a query runs and downloads", queryDownloads},
		{"what is missing says so", missingSaysSo},
		{"players and incidents are marked from the brief", func(b tab) { briefTakesMarks(s.in(b.t), b) }},
		{"a campaign has dates, and flags those held out", func(b tab) { campaignFlagsHeldOut(s.in(b.t), b) }},
		{"an experiment owns up to fallbacks and shows small rates", func(b tab) { experimentShowsFallbacks(s.in(b.t), b) }},
		{"a move and an unknown score are marked", func(b tab) { movesAndUnknownsAreMarked(s.in(b.t), b) }},
		{"a guild of 2,000 is drawn", func(b tab) { largeGuild(s.in(b.t), b) }},
		{"search puts the exact id first", func(b tab) { exactIDFirst(s.in(b.t), b) }},
		{"Back returns to the same row", backKeepsPlace},
		{"a phone shows the sorted column beside a long name", func(b tab) { phoneKeepsFigures(s.in(b.t), b) }},
		{"a transfer and a merge are said first", func(b tab) { whatHappenedComesFirst(s.in(b.t), b) }},
	} {
		t.Run(step.name, func(t *testing.T) { step.check(tab{t, b.ctx, b.home}) })
	}

	t.Run("only the dashboard's files are served, under a strict policy", func(t *testing.T) {
		s := s.in(t)
		page := s.get("/").is(http.StatusOK)
		if policy := page.header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("the policy is %q", policy)
		}
		s.get("/", "If-None-Match", page.header.Get("ETag")).is(http.StatusNotModified)
		s.get("/dashboard/vendor/d3.LICENSE.txt").is(http.StatusOK, "Copyright")
		s.get("/dashboard/js/").is(http.StatusNotFound)
		s.get("/dashboard/..%2Fpackage.json").is(http.StatusNotFound)
	})
}

func overviewRanksAndSearches(b tab) {
	b.open("/overview").isWhole().draws("Joins and quits").
		shows("main", "Run 1, cutoff 8 Mar 2024", "Active players 5", "Gap in the log").
		shows("Leaving their guild", "Ann the Bold Red Hand A friend left 50% 1.50 <script>")
	// chromedp types the slash even though the page has taken that key for itself.
	b.press("main", "/").do(chromedp.KeyEvent(kb.Backspace+"red h"+kb.Enter)).shows("Guilds", "Red Hand red 3 – 40%").shows("Players", "No player found")
	b.open("/players?sort=lapse_risk").shows("tbody tr", "dan", "90%")
}

func guildByKeyboard(b tab) {
	b.open("/guilds/red").isWhole("Recruits").draws("Ties").draws("Membership").
		shows("Cascades", "cat 1 followed").shows("Where leavers went", markup+" 1", "No guild 1").shows("Gameplay", "raid", "fishing")
	b.click(".lane summary").shows(".lane tbody", "cat 5 Mar "+markup, "dan 7 Mar No guild")
	// Ann, bob and a third played from 20:00 on Monday, for 60, 60 and 30 minutes.
	b.until(`document.querySelector(".hours tbody tr").cells[21].title === "Mon, 20:00: 2.5 h"`)

	b.press(".network canvas", kb.ArrowRight+kb.Enter).shows(".tip", "Ann the Bold", "Quit risk 50%")
	b.press(`input[aria-label="What if <script> left"]`, " ").until(`location.hash.endsWith("?leaving=ann&leaving=bob")`)
	b.do(chromedp.Reload()).until(`document.querySelectorAll("input:checked").length === 2`)
}

func playerAndMarkup(b tab) {
	b.open("/players/ann").isWhole("Who would follow", "Recommended guilds").draws("Friends").
		shows("Why this quit risk", "A friend left").shows("Guild history", "Red Hand Joined 4 Mar 2024").shows("Friends", "Red Hand", markup)
	b.press(".legend li:last-child a", kb.Enter).shows("h1", markup).until(`document.querySelector("main :is(script, img)") === null`)
	b.open("/players/"+oddInPath).shows("h1", oddID)
	b.open("/players/dan").shows("main", "In no guild at the cutoff", "Lapse risk 90%", "Kicked 7 Mar 2024")
}

func queryDownloads(b tab) {
	b.open("/queries/guild_roster?day=2024-03-04").isWhole().shows("Result", "5 rows").
		shows("Command and Cypher", "MATCH (g:Guild", "guildgraph query guild_roster --server "+path.Base(b.home)+" --param guild=red --param day=2024-03-04")
	b.eval(`document.querySelector("input[name=guild]").value = "blue"`)
	b.press("input[name=guild]", kb.Enter).shows("Result", "old =1+1", "1 row")

	dir := b.t.TempDir()
	b.savesTo(dir).press(within("Result")+" button", kb.Enter)
	eventually(b.t, "the download", func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, "guild_roster.csv"))
		return strings.Contains(string(text), "\nold,'=1+1,")
	})
}

func missingSaysSo(b tab) {
	b.open("/guilds/green").shows("main", "Not found", `no guild "green"`)
	b.open("/nowhere").shows("main", "no such page")
	b.open("-other").shows("main", "There is no server")
	b.open("/queries/keep_first?limit=many").shows("Result", "whole number")
	b.open("/queries/guild_roster?guild=it's+$HOME").shows(".command", `--param 'guild=it'\''s $HOME'`)
	b.open("/models").isWhole().shows("Models beside simple rules", "It did better than the simple rule. 40% of it is borrowed from server old.", "0.750 0.600").
		shows("Models beside simple rules", "Not proven: only 2 positive cases").lacks("Models beside simple rules", "0.340").
		shows("Quit risk", "Chance gives 0.5.").draws("Calibration").draws("Gain").
		shows("Feature importance", "Friends left 60%").shows("Experiments", "Running")
}

func briefTakesMarks(s *testService, b tab) {
	b.open("").isWhole().shows(".incident", "Red Hand is losing members.", "2.0", "Ann the Bold")
	b.press(`button[aria-label="Mark: Ann the Bold"]`, kb.Enter).press("dialog textarea", markup).press("dialog input[name=by]", "Eve"+kb.Enter).
		shows(".incident", "Ann the Bold Contacted", "by Eve: "+markup).until(`document.activeElement.ariaLabel === "Edit mark: Ann the Bold"`)
	s.get("~/players/ann").has("mark.state", `"contacted"`, "mark.note", `"`+markup+`"`)

	b.click(".incident .actions button").click("dialog input[value=snoozed]").until(`document.querySelector("dialog input[name=days]").value === "7"`).
		click("dialog .primary").shows(".incident", "Blue Moon is fading.").shows(".incident.snoozed", "Red Hand is losing members.", "Snoozed until")

	other := s.browse().open("/players/cat").lacks("main", "Contacted")
	s.mark("players/cat", `{"state": "contacted", "by": "Max"}`)
	other.shows(".advice", "by Max")
	s.do(http.MethodDelete, "~/players/cat/mark", "")

	b.open("/players?show=contacted").shows("tbody", "Ann the Bold Contacted").lacks("tbody", "cat")
	b.open("/players/ann").shows(".advice", markup).click(".heading button").click("dialog .primary + button").until(`document.querySelector(".advice") === null`)
	s.get("~/marks").has("items.*.incident", `["in-red"]`)
}

func campaignFlagsHeldOut(s *testService, b tab) {
	s.holdOut("bob")
	eventually(s.t, "the campaign", func() bool { return s.get("~/players/bob").at("held_out") == true })
	b.open("").shows("Members at risk", "No member is at risk.").lacks("main", "bob")
	b.open("/guilds/red").shows("main", "Do not contact this guild’s members").shows("Members", "<script> Held out")
	b.open("/players/bob").shows("main", "Do not contact this player").click(".heading button").shows("dialog", "Do not contact")
	b.open("/models").shows("Campaigns", s.server+": 8 Mar 2024 to 28 Mar 2024")
	b.open("/campaigns/"+s.server).isWhole().shows("Servers and dates", s.server+" 8 Mar 2024 28 Mar 2024").shows("Quits", "too early")
}

// Of 2,500 answers in arm a, one leads to an application. Of 100 in arm b, all by a fallback, half do.
func experimentShowsFallbacks(s *testService, b tab) {
	var feedback []game.Feedback
	for i := range 2600 {
		f := game.Feedback{Recommendation: fmt.Sprint(i), Player: fmt.Sprint("p", i), Experiment: s.server, Arm: "a", Model: "default", Event: game.Shown, At: time.Now()}
		if i >= 2500 {
			f.Arm, f.Model = "b", "size"
		}
		if i == 0 || i >= 2550 {
			f.Event, f.Guild = game.Applied, "red"
		}
		feedback = append(feedback, f)
	}
	if _, err := store.Of(s.pipeline.Store).Outreach.AddFeedback(s.t.Context(), s.server, feedback); err != nil {
		s.t.Fatal(err)
	}
	b.open("/experiments/"+s.server).isWhole().shows("main", `All answers of arm "b" came from a fallback (size)`).
		shows("Application rate", "a 2,500 0.040%", "b All from a fallback 100 50.0%")
}

func exactIDFirst(s *testService, b tab) {
	s.sync("player,name\n1,Zed\n21,1\n01,\n10,\n")
	eventually(s.t, "the players", func() bool { return s.get("~/players/1").status == http.StatusOK })
	b.open("/search?q=1").until(`[...document.querySelectorAll("section[aria-label=Players] code")].slice(0, 4).map(id => id.innerText).join() === "1,21,10,01"`)
}

func backKeepsPlace(b tab) {
	const row = `tbody tr:nth-child(60) a`
	b.open("/players?sort=last_seen").click(".more button").shows(".more", "50 of").click(".more button").shows(".more", "75 of")
	b.eval(fmt.Sprintf(`document.querySelector(%q).focus()`, row))
	name, scroll := b.eval("document.activeElement.innerText"), b.eval("scrollY")
	b.press(row, kb.Enter).shows("h1", name).until("scrollY === 0").eval("history.back()")
	b.shows(".more", "75 of").until(fmt.Sprintf("scrollY > 0 && scrollY === %s && document.activeElement.innerText === %q", scroll, name))
}

func phoneKeepsFigures(s *testService, b tab) {
	long := strings.Repeat("W", 150)
	s.sync("time,player,name\n2024-03-08T03:00:00Z,bob,"+long+"\n", "time,guild,name\n2024-03-08T03:00:00Z,red,"+long+"\n")
	eventually(s.t, "the names", func() bool { return s.get("~/guilds/red").at("name") == long })
	for _, width := range []int64{1280, 360} {
		b.do(chromedp.EmulateViewport(width, 740))
		b.open("/overview").shows("Guilds in trouble", long).isWhole()
		b.open("/guilds/red").isWhole("Recruits")
		b.open("/players/bob").isWhole("Who would follow", "Recommended guilds")
		b.open("/search?q=w").isWhole()
	}
	for address, column := range map[string]string{
		"/players": "Value at risk", "/players?sort=last_played": "Last played", "/players?sort=damage_if_quit": "Damage", "/players?sort=lapse_risk": "Lapse risk",
		"/players?sort=lapse_value_at_risk": "Lapse value at risk", "/guilds": "Expected loss", "/guilds?sort=size": "Members", "/guilds?sort=expected_quits": "Expected quits",
	} {
		b.open(address).isWhole().shows("thead", column)
	}
}

func movesAndUnknownsAreMarked(s *testService, b tab) {
	s.publish(0.5, func(r *game.Results) { r.Players[2].Unknown = map[string]string{"lapse_risk": "the logs show no play"} })
	s.post("~/logs", annMoves).has()
	b.open("/guilds/blue").shows("Members", "Ann the Bold Unknown Unknown Unknown 10% Moved since the run")
	b.open("/players/ann").shows("main", "They have left red, where the run gave them a quit risk of 50%", "Quit risk –")
	b.open("/players/bob").shows("main", "Lapse risk cannot be known: the logs show no play.", "Lapse risk Unknown")
}

func largeGuild(s *testService, b tab) {
	events, sessions := []byte("time,player,guild,event\n"), []byte("player,start,end,zone\n")
	for i := range 2000 {
		events = fmt.Appendf(events, "2024-03-08T01:00:00Z,m%d,horde,join\n", i)
		sessions = fmt.Appendf(sessions, "m%d,2024-03-08T10:00:00Z,2024-03-08T11:00:00Z,zone%d\n", i, i/3)
	}
	s.sync(string(events), string(sessions))
	eventually(s.t, "the guild", func() bool { return s.get("~/guilds/horde").at("size") == 2000.0 })
	b.open("/guilds/horde").isWhole("Recruits").draws("Ties").until(`document.querySelector(".network canvas").ariaLabel.includes("2,000 players")`)
	b.press(".more button", kb.Enter).shows("Members", "108 of 2,000")
}

// dashboardFitsAPhone is a step of TestATrainedServer, which has real models and experiments to show.
func dashboardFitsAPhone(s *testService) {
	b := s.browse().do(chromedp.EmulateViewport(360, 740))
	dark := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, dark); err != nil {
		s.t.Fatal(err)
	}
	player, guild := s.players("limit=1")[0], s.get("~/guilds?sort=size").texts("items.*.id")[0]
	b.open("").isWhole().until(`getComputedStyle(document.body).backgroundColor === "rgb(16, 19, 25)"`)
	b.open("/overview?impact=2025-01-22&by=class").isWhole().draws("Impact").shows("Impact", "were expected", "Mage: There were").shows("Guilds in trouble", s.get("~/guilds?sort=expected_loss&status=scored&limit=1").texts("items.*.loss_reason")[0])
	b.open("/checks").isWhole().shows("Census", "Sound")
	b.open("/guilds").isWhole().shows("thead", "Collapse risk")
	b.open("/guilds/"+guild).isWhole().press(".what-if button", kb.Enter).shows(".what-if", "Would follow", "Likeliest to follow")
	const box = `document.querySelector("td.pick input:not(:checked)")`
	b.eval(`(window.ticked = ` + box + `).scrollIntoView({block: "center"}), document.documentElement.style.overflowAnchor = "none"`)
	top := b.eval(`Math.round(ticked.getBoundingClientRect().top)`)
	b.eval(`ticked.click()`)
	b.until(`document.querySelectorAll(".what-if .chip").length === 4 && Math.abs(ticked.getBoundingClientRect().top - ` + top + `) < 2`)
	b.open("/players/"+player).isWhole().shows("Recommended guilds", "likely to stay").shows("Why this lapse risk", s.get("~/players/"+player).texts("lapse_reasons")...)
	b.open("/queries").isWhole().shows("Result", player)
	b.open("/experiments/"+s.server).isWhole().shows("Application rate", "Baseline").draws("Still member")
	b.open("/models").isWhole().shows("Models beside simple rules", "Quit risk", "Recommended")
	b.open("/campaigns/"+s.server).isWhole().shows("Quits", "Treated", "Held out", "Difference")
}

func planBecomesACampaign(s *testService) {
	plan := s.get("~/plan?size=40&by=lapse").is(http.StatusOK)
	picks := plan.texts("items.*.player")
	if pooled := s.get("/v1/plan?size=40&by=lapse").texts("items.*.player"); len(picks) != 40 || !slices.Equal(picks, pooled) {
		s.t.Fatalf("the server's plan is %q, and the game's %q", picks, pooled)
	}
	b, dir, name := s.browse(), s.t.TempDir(), s.server+"-plan"
	b.savesTo(dir).open("/plan?by=lapse&size=40").isWhole().draws("Gain").shows("Picks", "25 of 40")
	b.press("input[name=name]", name+kb.Enter).shows("h1", name).press(within("Servers and dates")+" button", kb.Enter)
	var exported []byte
	eventually(s.t, "the download", func() bool {
		exported, _ = os.ReadFile(filepath.Join(dir, name+".csv"))
		return len(exported) > 0
	})
	heldOut := 0
	for _, id := range picks {
		held := s.get("~/players/"+id).at("held_out") == true
		if listed := strings.Contains(string(exported), ","+id+","); listed == held {
			s.t.Errorf("%s is held out: %v, and exported: %v", id, held, listed)
		} else if held {
			heldOut++
			if slices.Contains(s.get("~/plan?size=40&by=lapse").texts("items.*.player"), id) {
				s.t.Errorf("%s is held out, and still in the plan", id)
			}
		}
	}
	if heldOut == 0 {
		s.t.Error("nobody is held out")
	}
}

func whatHappenedComesFirst(s *testService, b tab) {
	s.script("merge 12 02:00 blue=red").sync("time,player,event,to_server\n2024-03-08T03:00:00Z,dan,transfer,asia\n")
	eventually(s.t, "the logs", func() bool { return s.get("~/players/dan").at("transferred_to") == "asia" })
	b.open("/players/dan").shows("main > .notice", "They have transferred to server asia.").lacks("main", "In no guild at the cutoff")
	b.open("/guilds/blue").shows("main > .notice", "It has merged into").shows("Collapse risk over time", "8 Mar 2024").lacks("main", "What if")
}

// dashboardSignsIn is a step of the test that has a database of its own, for keys.
func dashboardSignsIn(s *testService, reader, forNoServer string) {
	b := s.browse().open("/players/ann").shows("h1", "Sign in")
	b.press("input", "wrong"+kb.Enter).shows("main", "not accepted")
	b.press("input", strings.TrimPrefix(reader, "Bearer ")+kb.Enter).shows("Guild history", "Red Hand")
	b.click(".heading button").click("dialog .primary").shows("dialog", "needs the write scope").press("dialog .primary", kb.Escape)
	b.press(".sign-out", kb.Enter).shows("h1", "Sign in").until(`sessionStorage.length === 0`)
	b.press("input", strings.TrimPrefix(forNoServer, "Bearer ")+kb.Enter).shows("h1", "No server for this key")
	b.press(".sign-out", kb.Enter).shows("h1", "Sign in")
}
