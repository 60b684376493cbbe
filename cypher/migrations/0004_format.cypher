// Finds the servers that an earlier release stored. The new schema version also keeps that release from opening the database again.
CREATE INDEX guildgraph_state_format IF NOT EXISTS FOR (n:_State) ON (n.format);
