// A player's scores by run, as a list for each property in $scores.
MATCH (p:Player {server: $server, id: $id}) USING INDEX SEEK p:Player(server, id)
RETURN p.history_runs AS runs, p.history_cutoffs AS cutoffs, [name IN $scores | p[name]] AS scores
