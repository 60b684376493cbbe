package handlers_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func germanTemplates(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	const sizes = "guild:\n  size: &members\n    one: Ein Mitglied\n    other: '{{.Count}} Mitglieder'\n  active_members: *members\n"
	if err := os.WriteFile(filepath.Join(folder, "de.yaml"), []byte(sizes), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func playersGetTheirOwnWords(s *testService) {
	toThePlayer, ofTheRecruit := regexp.MustCompile(`(?i)\byour?\b`), regexp.MustCompile(`^They |^Players like them `)
	sentences := 0
	for _, id := range s.players("status=no_guild&limit=8") {
		path := "~/players/" + id + "/recommendations?model=default"
		team, player := s.get(path+"&audience=team").has(), s.get(path).has("language", `"en"`, "guilds.0.reason_values", "[]")
		if !slices.Equal(team.texts("recommended"), player.texts("recommended")) {
			s.t.Errorf("the team is shown %q, and the player %q", team.texts("recommended"), player.texts("recommended"))
		}
		for _, text := range player.texts("guilds.0.reasons") {
			if sentences++; !toThePlayer.MatchString(text) {
				s.t.Errorf("%s is told %q", id, text)
			}
		}
		for _, text := range s.get("~/guilds/" + player.texts("recommended")[0] + "/recruits?audience=player").texts("items.0.reasons") {
			if !ofTheRecruit.MatchString(text) {
				s.t.Errorf("a guild is told %q of a recruit", text)
			}
		}
	}
	if sentences < 8 {
		s.t.Errorf("eight players got %d sentences", sentences)
	}
	german := s.post("~/recommendations", `{"model": "active_members", "audience": "player", "language": "de-AT"}`).has("language", `"de"`)
	if got := german.texts("guilds.0.reasons"); len(got) != 1 || !strings.HasSuffix(got[0], " Mitglieder") {
		s.t.Errorf("got %q", got)
	}
	s.post("~/recommendations", `{"language": "de", "audience": "team"}`).is(http.StatusUnprocessableEntity, "needs audience=player")
}

func rejectionsHide(s *testService) {
	other, id := s.replica(), s.players("status=no_guild&sort=id&limit=1")[0]
	path := "~/players/" + id + "/recommendations?model=default"
	advice := s.get(path)
	guild, recruits := advice.texts("recommended")[0], "/recruits?limit=100"
	if !slices.Contains(s.get("~/guilds/"+guild+recruits).texts("items.*.id"), id) {
		s.t.Fatalf("%s is no recruit of %s", id, guild)
	}
	s.post("~/feedback", fmt.Sprintf(`{"recommendation_id": %q, "event": "rejected", "guild": %q}`, advice.at("recommendation_id"), guild)).has("new", "1")
	if slices.Contains(s.get(path).texts("recommended"), guild) || slices.Contains(s.get("~/guilds/"+guild+recruits).texts("items.*.id"), id) {
		s.t.Errorf("%s and %s are still shown each other", id, guild)
	}
	eventually(s.t, "the replica", func() bool { return !slices.Contains(other.get(path).texts("recommended"), guild) })
}
