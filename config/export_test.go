package config

import (
	"maps"
	"reflect"
	"slices"
)

// Unshown lists the settings of a struct that none of the decoded YAML values has.
func Unshown(prefix string, of any, values ...any) []string {
	return settingsOf(reflect.TypeOf(of)).unshown(prefix, values)
}

func (s settings) unshown(prefix string, values []any) (missing []string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		var inner []any
		for _, value := range values {
			items, _ := value.([]any)
			inner = append(inner, items...)
			fields, _ := value.(map[string]any)
			for field, v := range fields {
				if name == field || name == anyName {
					inner = append(inner, v)
				}
			}
		}
		if inner == nil {
			missing = append(missing, prefix+name)
		} else {
			missing = append(missing, s[name].unshown(prefix+name+".", inner)...)
		}
	}
	return missing
}
