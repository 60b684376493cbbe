package graphwrite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/store/catalog"
)

// resolveRules applies the user's settings on top of the server's. Days derived by
// different rules must never mix, so a change takes a rebuild.
func (j *syncJob) resolveRules(isNew bool) error {
	pinned := j.state.Rules
	if !j.state.IntervalSure {
		pinned.IntervalMinutes = 0
	}
	j.rules = pinned
	if j.options.Rules != nil {
		j.options.Rules(&j.rules)
	}
	j.rules.IdleZones = slices.Compact(slices.Sorted(slices.Values(j.rules.IdleZones)))
	if _, err := j.rules.Calendar(); err != nil {
		return game.Errorf(game.ErrInvalid, "%w", err)
	}
	// An interval of 0 asks for it to be found, which only a rebuild does twice.
	j.intervalSure = j.rules.IntervalMinutes != 0 || j.state.IntervalSure && !j.options.Rebuild
	if j.rules.IntervalMinutes == 0 {
		j.rules.IntervalMinutes = j.state.Rules.IntervalMinutes
	}
	if !j.state.IntervalSure {
		pinned.IntervalMinutes = j.rules.IntervalMinutes
	}
	if changed := differences(pinned, j.rules); len(changed) > 0 && !isNew && !j.options.Rebuild {
		return game.Errorf(game.ErrInvalid, "server %q was synced with other settings (%s); `guildgraph sync --rebuild` derives its graph again with the new ones",
			j.server, strings.Join(changed, "; "))
	}
	return nil
}

func differences(pinned, wanted game.Rules) []string {
	before, after := catalog.SettingsOf(pinned), catalog.SettingsOf(wanted)
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if was, is := fmt.Sprintf("%#v", before[name]), fmt.Sprintf("%#v", after[name]); was != is {
			changed = append(changed, fmt.Sprintf("graph.%s is %v, not %v", name, before[name], after[name]))
		}
	}
	return changed
}
