package predictions_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/ingest/predictions"
	"guildgraph/internal/output/export"
)

func read(t *testing.T, files map[string]string) (*game.Predictions, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return predictions.Read(t.Context(), dir)
}

func TestWhatABacktestWritesIsReadBackExactly(t *testing.T) {
	id := rapid.StringMatching(`[a-z0-9=é"][a-z0-9,;"= ]{0,4}[a-z0-9]`)
	rapid.Check(t, func(r *rapid.T) {
		week := game.BacktestCutoff{Day: game.Day(rapid.IntRange(10_000, 30_000).Draw(r, "day"))}
		for _, player := range rapid.SliceOfNDistinct(id, 1, 5, rapid.ID).Draw(r, "players") {
			damage := rapid.OneOf(rapid.Float64Range(0, 50), rapid.Just(math.NaN())).Draw(r, "damage")
			week.Risks = append(week.Risks, game.PredictedRisk{Player: player, QuitRisk: rapid.Float64Range(0, 1).Draw(r, "risk"), DamageIfQuit: damage})
			week.Guilds = append(week.Guilds, game.PredictedGuilds{Player: player, Guilds: rapid.SliceOfNDistinct(id, 1, 12, rapid.ID).Draw(r, "guilds")})
		}
		var risks, guilds strings.Builder
		b := &game.Backtest{Cutoffs: []game.BacktestCutoff{week}}
		if export.PredictedRisks(&risks, b) != nil || export.PredictedGuilds(&guilds, b) != nil {
			r.Fatal("cannot write")
		}
		got, err := read(t, map[string]string{"quit.csv": risks.String(), "guilds.csv": guilds.String()})
		want := &game.Predictions{Risks: map[game.Day][]game.PredictedRisk{week.Day: week.Risks}, Guilds: map[game.Day][]game.PredictedGuilds{week.Day: week.Guilds}}
		if diff := cmp.Diff(want, got, cmpopts.EquateNaNs()); err != nil || diff != "" {
			r.Fatal(err, diff)
		}
	})
}

func TestFilesAsPandasAndSpreadsheetsSaveThemAreRead(t *testing.T) {
	got, err := read(t, map[string]string{
		"quit.csv":   "\ufeffMy model\r\n\r\nPlayer;Quit Risk;Cutoff;damage_if_quit\r\n007;0,25;14.02.1970;NA\r\n",
		"guilds.csv": ",cutoff,player,rank,guild\n0,1970-02-14 00:00:00,007,2.0,red\n1,1970-02-14 00:00:00,007,1.0,blue\n",
	})
	if err != nil {
		t.Fatal(err)
	}
	const day = 31 + 13
	if r := got.Risks[day]; len(r) != 1 || r[0].Player != "007" || r[0].QuitRisk != 0.25 || !math.IsNaN(r[0].DamageIfQuit) {
		t.Errorf("the risks are %v", got.Risks)
	}
	if g := got.Guilds[day]; len(g) != 1 || !slices.Equal(g[0].Guilds, []string{"blue", "red"}) {
		t.Errorf("the lists are %v", got.Guilds)
	}
}

func TestABadFileIsRefusedWithThePlaceAndTheCause(t *testing.T) {
	const risks, guilds = "cutoff,player,quit_risk\n2025-02-14,ann,0.1\n", "cutoff,player,rank,guild\n2025-02-14,ann,1,red\n"
	for _, c := range []struct{ name, text, want string }{
		{"other.csv", risks, "none of quit.csv, lapse.csv and guilds.csv"},
		{"quit.csv", "", "quit.csv has no rows"},
		{"quit.csv", "cutoff,player,score\n2025-02-14,ann,0.1\n", "has no column quit_risk"},
		{"quit.csv", "cutoff,player,quit_risk,quit_risk\n2025-02-14,ann,0.1,0.2\n", "two columns named quit_risk"},
		{"quit.csv", risks + "2025-02-14,bob,1.5\n", `quit.csv, line 3: quit_risk must be a probability from 0 to 1, not "1.5"`},
		{"quit.csv", risks + "2025-02-14,bob,NaN\n", "line 3: quit_risk must be"},
		{"quit.csv", risks + "2025-02-14,bob,\n", "line 3: quit_risk must be"},
		{"quit.csv", risks + "2025-02-14,bob\n", "line 3: the row has 2 fields"},
		{"quit.csv", risks + "2025-02-14,,0.1\n", "line 3: the player is blank"},
		{"quit.csv", risks + "2025-02-14,ann,0.2\n", `line 3: player "ann" already has a row at 2025-02-14, on line 2`},
		{"quit.csv", risks + "03/04/2025,bob,0.1\n", "line 3: the cutoff \"03/04/2025\" does not show which number is the day"},
		{"quit.csv", risks + "2025-02-14 12:00,bob,0.1\n", "has a time of day"},
		{"guilds.csv", guilds + "2025-02-14,bob,0,red\n", "line 3: rank must be a whole number from 1"},
		{"guilds.csv", guilds + "2025-02-14,ann,1,blue\n", "line 3: player \"ann\" already has a guild of rank 1"},
		{"guilds.csv", guilds + "2025-02-14,ann,3,blue\n", "has rank 3, but no rank 2"},
		{"guilds.csv", guilds + "2025-02-14,ann,2,red\n", `has guild "red" twice`},
	} {
		if _, err := read(t, map[string]string{c.name: c.text}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %q", c.text, err, c.want)
		}
	}
}
