// A player's risks, run by run.
// The lists on the node hold NaN where a score did not apply or was unknown. Needs a run.
// lapse_from_day is the first of the 14 days that lapse_risk is about. Do not compare risks that differ in it.
// $player (player): Whose.
MATCH (p:Player {server: $server, id: $player}) USING INDEX SEEK p:Player(server, id)
UNWIND range(0, size(coalesce(p.history_runs, [])) - 1) AS i
WITH p, i, [x IN [p.history_quit_risk[i], p.history_damage_if_quit[i], p.history_value_at_risk[i], p.history_lapse_risk[i], p.history_lapse_from_day[i]] |
  CASE WHEN NOT isNaN(x) THEN x END] AS scores
RETURN p.history_runs[i] AS run, p.history_cutoffs[i] AS cutoff,
  scores[0] AS quit_risk, scores[1] AS damage_if_quit, scores[2] AS value_at_risk, scores[3] AS lapse_risk,
  toInteger(coalesce(scores[4], 1)) AS lapse_from_day
ORDER BY i
