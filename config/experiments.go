package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// Experiments split players between recommendation models.
type Experiments []Experiment

// Experiment is one split. A server has at most one that is not stopped.
type Experiment struct {
	Name string `json:"name"`
	// Servers are where it runs; none means all.
	Servers []string `json:"servers"`
	// Arms are compared with the first.
	Arms []Arm `json:"arms"`
	// Stopped ends the split and keeps the result.
	Stopped bool `json:"stopped"`
}

// Arm is one way of recommending.
type Arm struct {
	Name string `json:"name"`
	// Model is empty for the run's default.
	Model string `json:"model"`
	// Weight is its share of players, relative to the others'; 0 stands for 1.
	Weight float64 `json:"weight"`
}

// RunsOn reports whether the experiment splits a server's players now.
func (e Experiment) RunsOn(server string) bool {
	return !e.Stopped && (len(e.Servers) == 0 || slices.Contains(e.Servers, server))
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

const nameRule = "1 to 64 letters, digits, dots, hyphens and underscores"

func (all Experiments) validate() error {
	for i, e := range all {
		if err := e.validate(all[:i]); err != nil {
			return fmt.Errorf("experiments.%d (%s): %w", i, e.Name, err)
		}
	}
	return nil
}

func (e Experiment) validate(earlier Experiments) error {
	if !plainName.MatchString(e.Name) {
		return errors.New("its name must be " + nameRule)
	}
	if len(e.Arms) < 2 {
		return errors.New("it needs at least two arms")
	}
	for i, arm := range e.Arms {
		switch {
		case !plainName.MatchString(arm.Name):
			return fmt.Errorf("the name of arm %d must be %s", i, nameRule)
		case slices.ContainsFunc(e.Arms[:i], func(other Arm) bool { return other.Name == arm.Name }):
			return fmt.Errorf("two arms are named %s", arm.Name)
		case !(arm.Weight >= 0 && arm.Weight <= 1e9):
			return fmt.Errorf("the weight of arm %s must be a positive number", arm.Name)
		}
	}
	for _, other := range earlier {
		if other.Name == e.Name {
			return errors.New("another experiment has that name")
		}
		if !e.Stopped && !other.Stopped && (len(e.Servers) == 0 || slices.ContainsFunc(e.Servers, other.RunsOn)) {
			return fmt.Errorf("it shares a server with %s; give each its own servers, or set stopped on one", other.Name)
		}
	}
	return nil
}
