// Package game is the domain: what a game's logs say (Log), how it is kept
// (Archive), what follows from it (History), and what a run concludes (Results).
//
// It imports nothing else of guildgraph, and touches no database, clock or file.
package game
