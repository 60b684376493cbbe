// API keys, feedback on recommendations, and campaigns.
CREATE CONSTRAINT guildgraph_key IF NOT EXISTS FOR (n:_Key) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT guildgraph_feedback IF NOT EXISTS FOR (n:_Feedback) REQUIRE (n.server, n.id) IS UNIQUE;
CREATE INDEX guildgraph_feedback_experiment IF NOT EXISTS FOR (n:_Feedback) ON (n.experiment);
CREATE CONSTRAINT guildgraph_campaign IF NOT EXISTS FOR (n:_Campaign) REQUIRE (n.server, n.name) IS UNIQUE;
CREATE INDEX guildgraph_enrolment IF NOT EXISTS FOR (n:_Enrolment) ON (n.server, n.campaign);
