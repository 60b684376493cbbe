package identity

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Spelling returns the plain one of the ways to write an id. A data frame writes 100 as 100.0
// once its column has a blank, and systems differ in how they write an accented letter.
func Spelling(id string) string {
	if whole, ok := strings.CutSuffix(id, ".0"); ok && whole != "" && strings.Trim(whole, "0123456789") == "" {
		return whole
	}
	return norm.NFC.String(id)
}

// OtherSpellings lists the ways to write an id that may differ from its own.
func OtherSpellings(id string) []string {
	plain := Spelling(id)
	return slices.DeleteFunc([]string{plain, plain + ".0", norm.NFD.String(plain)}, func(other string) bool { return other == id || Spelling(other) != plain })
}
