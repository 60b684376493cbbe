// A guild's scores by run, as a list for each property in $scores.
MATCH (g:Guild {server: $server, id: $id}) USING INDEX SEEK g:Guild(server, id)
RETURN g.history_runs AS runs, g.history_cutoffs AS cutoffs, [name IN $scores | g[name]] AS scores
