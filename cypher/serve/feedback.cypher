// An experiment's feedback, from every server.
MATCH (f:_Feedback {experiment: $experiment}) USING INDEX SEEK f:_Feedback(experiment)
RETURN f.server, f.recommendation, f.event, f.guild, f.at, f.player, f.arm, f.model
