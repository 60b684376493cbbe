// Takes the scores off the guilds that the run did not score.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id IS NOT NULL AND g.run <> $run
REMOVE g.run, g.active_members, g.expected_quits, g.collapse_risk, g.clustering, g.embedding, g.tags
