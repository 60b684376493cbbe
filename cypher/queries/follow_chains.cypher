// Who followed whom out of a guild, as chains.
// Each quit is traced back, for up to ten steps, through the friend with the most blame for it.
// A chain starts with the first to leave. It shows the order, not the cause. Needs a run.
// $guild (guild): The guild.
// $limit (integer = 50): The most rows.
MATCH (g:Guild {server: $server, id: $guild}) USING INDEX SEEK g:Guild(server, id)
MATCH (g)<-[m:MEMBER_OF]-(p)
WHERE m.reason = 'left'
WITH g, p, m.until AS at
MATCH path = (p) ((a)-[f:FOLLOWED]->(b) WHERE f.guild = $guild AND NOT EXISTS {
  (a)-[rival:FOLLOWED]->(c)
  WHERE rival.at = f.at AND (rival.blame > f.blame OR rival.blame = f.blame AND c.id < b.id)
}){1,10} ()
// Someone may quit a guild twice: each step goes on from the leader's last quit before it.
WHERE f[0].at = at AND all(i IN range(1, size(f) - 1) WHERE
  f[i].at < f[i - 1].at AND none(until IN [(g)<-[s:MEMBER_OF]-(who) WHERE who = a[i] | s.until] WHERE coalesce(f[i].at < until < f[i - 1].at, false)))
WITH p, at, path ORDER BY length(path)
WITH p, at, last(collect(path)) AS path
RETURN p.id AS player, at, length(path) AS steps, reverse([n IN nodes(path) | n.id]) AS chain
ORDER BY steps DESC, at DESC, player LIMIT $limit
