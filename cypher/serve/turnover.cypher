// How many stints began and ended each day, and how: in one guild, or with a null $guild in all.
MATCH (g:Guild {server: $server}) USING INDEX SEEK g:Guild(server, id)
WHERE g.id IS NOT NULL AND ($guild IS NULL OR g.id = $guild)
MATCH (g)<-[m:MEMBER_OF]-()
UNWIND [[m.since_day, CASE WHEN m.joined THEN 'joined' ELSE 'seen' END], [m.until_day, m.reason]] AS change
WITH change[0] AS day, change[1] AS how
WHERE day IS NOT NULL
RETURN day, how, count(*) AS stints
