// Statements name their indexes, and fail on one that is still being built.
CALL db.awaitIndexes(3600)
