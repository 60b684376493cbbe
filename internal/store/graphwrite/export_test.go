package graphwrite

// SetJournalLimit makes the store fold its journals sooner.
func (s *Store) SetJournalLimit(entries int) { s.journalLimit = entries }
