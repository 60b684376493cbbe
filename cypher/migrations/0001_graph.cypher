// The public graph.
CREATE CONSTRAINT guildgraph_server IF NOT EXISTS FOR (n:Server) REQUIRE n.server IS UNIQUE;
CREATE CONSTRAINT guildgraph_player IF NOT EXISTS FOR (n:Player) REQUIRE (n.server, n.id) IS UNIQUE;
CREATE CONSTRAINT guildgraph_guild IF NOT EXISTS FOR (n:Guild) REQUIRE (n.server, n.id) IS UNIQUE;
CREATE CONSTRAINT guildgraph_day IF NOT EXISTS FOR (n:Day) REQUIRE (n.server, n.date) IS UNIQUE;
CREATE CONSTRAINT guildgraph_run IF NOT EXISTS FOR (n:Run) REQUIRE (n.server, n.id) IS UNIQUE;
CREATE INDEX guildgraph_scored IF NOT EXISTS FOR (n:Scored) ON (n.server);
// Without these, finding one day's ties would cost the whole history.
CREATE INDEX guildgraph_tie_day IF NOT EXISTS FOR ()-[r:PLAYED_WITH]-() ON (r.day);
CREATE INDEX guildgraph_interaction_day IF NOT EXISTS FOR ()-[r:INTERACTED]-() ON (r.day);
// What guildgraph keeps for itself.
CREATE CONSTRAINT guildgraph_schema IF NOT EXISTS FOR (n:_Schema) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT guildgraph_state IF NOT EXISTS FOR (n:_State) REQUIRE n.server IS UNIQUE;
CREATE CONSTRAINT guildgraph_lease IF NOT EXISTS FOR (n:_Lease) REQUIRE (n.server, n.name) IS UNIQUE;
CREATE CONSTRAINT guildgraph_blob IF NOT EXISTS FOR (n:_Blob) REQUIRE (n.server, n.name) IS UNIQUE;
CREATE INDEX guildgraph_file IF NOT EXISTS FOR (n:_File) ON (n.key);
