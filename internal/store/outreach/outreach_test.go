package outreach_test

import (
	"errors"
	"sync"
	"testing"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

func TestAForgottenPlayerStaysOutOfFeedbackAndCampaigns(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	// Feedback keeps arriving before, during and after the erasure.
	erased := make(chan struct{})
	var sender sync.WaitGroup
	sender.Go(func() {
		for n, late := 0, 0; late < 2; n++ {
			select {
			case <-erased:
				late++
			case <-time.After(20 * time.Millisecond):
			}
			if _, err := f.Store.Outreach.AddFeedback(t.Context(), server, storetest.FeedbackOf("9", n)); err != nil {
				t.Error(err)
			}
		}
	})
	f.Forget(server, "9", nil)
	close(erased)
	sender.Wait()

	if added, err := f.Store.Outreach.AddFeedback(t.Context(), server, append(storetest.FeedbackOf("9", -1), storetest.FeedbackOf("10", 0)...)); added != 1 || err != nil {
		t.Errorf("%d were added, with %v", added, err)
	}
	if err := f.Store.Outreach.AddCampaign(t.Context(), []game.Campaign{storetest.CampaignOf(server, "spring", "9", "10")}); err != nil {
		t.Fatal(err)
	}
	f.Expect(server, storetest.PlayersInExperiments, "_Enrolment 10", "_Feedback 10")

	// What release 1 stored after an erasure does not reach a backup.
	f.Rows(server, `CREATE (:_Feedback {server: $s, id: 'late', player: '9'})`)
	f.Restore(f.Backup(server))
	f.Expect(server, storetest.PlayersInExperiments, "_Enrolment 10", "_Feedback 10")

	if err := f.Store.Upkeep.Drop(t.Context(), server); err != nil {
		t.Fatal(err)
	}
	if _, err := f.Store.Outreach.AddFeedback(t.Context(), server, storetest.FeedbackOf("9", 0)); !errors.Is(err, game.ErrNotFound) {
		t.Errorf("feedback for a dropped server gave %v", err)
	}
}
