package incident

import "cmp"

// risk gives the probability that a player is lost in some way.
type risk func(*Player) float64

func quitRisk(p *Player) float64 {
	if p.QuitRisk == nil {
		return 0
	}
	return *p.QuitRisk
}

// lapseRisk is the probability that a player stays in their guild, if any, and stops playing. Most who
// lapse were never more than occasional players, so it counts only for newcomers and regulars gone quiet.
func lapseRisk(p *Player) float64 {
	if p.LapseRisk == nil || !p.quiet() && !p.newcomer {
		return 0
	}
	return (1 - quitRisk(p)) * *p.LapseRisk
}

// avoidableQuitRisk leaves out idle members, whose removal costs their guild no player.
func avoidableQuitRisk(p *Player) float64 {
	if p.Stage.IsIdle() {
		return 0
	}
	return quitRisk(p)
}

func eitherRisk(p *Player) float64 { return quitRisk(p) + lapseRisk(p) }

func (r risk) loss(p *Player) float64 { return p.Value * r(p) }

// order puts the largest expected loss first. Where values are purchases most are 0, and the risk decides.
func (r risk) order(a, b *Player) int {
	return cmp.Or(cmp.Compare(r.loss(b), r.loss(a)), cmp.Compare(r(b), r(a)), cmp.Compare(a.ID, b.ID))
}

// lossModel gives a group's expected loss: all its quits, and its lapses beyond what is
// usual. Some players lapse everywhere, and counting them all would rank groups by size alone.
type lossModel struct {
	// usualRegular and usualNewcomer are the mean lapse risks of such players who are in a guild.
	usualRegular, usualNewcomer float64
}

func newLossModel(s *Server) lossModel {
	members := s.members()
	return lossModel{
		usualRegular:  members.where(func(p *Player) bool { return p.regular && !p.newcomer }).mean(lapseRisk),
		usualNewcomer: members.where(func(p *Player) bool { return p.newcomer }).mean(lapseRisk),
	}
}

func (m lossModel) excessLapseRisk(p *Player) float64 {
	switch {
	case p.newcomer:
		return lapseRisk(p) - m.usualNewcomer
	case p.regular:
		return lapseRisk(p) - m.usualRegular
	}
	return 0
}

// players counts the expected loss in players, and value in what they are worth.
func (m lossModel) players(g group) float64 {
	return g.sum(avoidableQuitRisk) + max(0, g.sum(m.excessLapseRisk))
}

func (m lossModel) value(g group) float64 {
	return g.sum(risk(avoidableQuitRisk).loss) + max(0, g.sum(risk(m.excessLapseRisk).loss))
}

// ExpectedLosses returns, by guild, the value of the members that it is expected to lose.
func (s *Server) ExpectedLosses() map[string]float64 {
	model, losses := newLossModel(s), map[string]float64{}
	for id, members := range s.guilds() {
		losses[id] = model.value(members)
	}
	return losses
}
