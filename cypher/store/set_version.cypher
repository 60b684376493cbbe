// Records a finished migration. The version never goes down.
MERGE (s:_Schema {name: 'guildgraph'})
SET s.version = CASE WHEN s.version > $version THEN s.version ELSE $version END
