// Takes the scores off the players whom the run did not score.
MATCH (p:Scored {server: $server})
WHERE p.run <> $run
REMOVE p:Scored, p.run, p.quit_risk, p.damage_if_quit, p.expected_damage, p.value_at_risk, p.lapse_risk,
  p.reasons, p.reason_codes, p.clustering, p.weighted_degree, p.embedding, p.tags, p.recommended
