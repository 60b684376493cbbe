package config

// Experiments split players between recommendation models.
type Experiments []struct{}

func (Experiments) validate() error { return nil }
