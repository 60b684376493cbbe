// An experiment's feedback, from every server.
MATCH (f:_Feedback {experiment: $experiment}) USING INDEX SEEK f:_Feedback(experiment)
RETURN f.server AS server, properties(f) AS feedback
