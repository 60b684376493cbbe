package gamelog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"guildgraph/internal/lists"
)

// DoubtError is the error for a file that can be read in several ways.
type DoubtError struct {
	Cause string
	// Choices are the ways, the likeliest first.
	Choices []Choice
	// Guessed says that the choices are loose guesses, which are for a proposal and not for advice.
	Guessed bool
}

// Choice is one way to read a file, and the flags that ask for it.
type Choice struct {
	// If completes a sentence such as "If 0 means no guild".
	If    string
	Flags []Flag
}

// Flag is a flag of sync, without its dashes.
type Flag struct{ Name, Value string }

// String quotes the value for a shell if it needs that.
func (f Flag) String() string {
	if plainWord.MatchString(f.Value) {
		return "--" + f.Name + " " + f.Value
	}
	return "--" + f.Name + " '" + strings.ReplaceAll(f.Value, "'", `'\''`) + "'"
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func (d *DoubtError) Error() string {
	sentences := []string{d.Cause}
	if !d.Guessed {
		for _, c := range d.Choices {
			sentences = append(sentences, "If "+c.If+", give "+strings.Join(lists.Map(c.Flags, Flag.String), " "))
		}
	}
	return strings.Join(sentences, ". ") + ". `guildgraph init` proposes a preset for such files"
}

// choice takes the flags as pairs of a name and a value.
func choice(condition string, pairs ...string) Choice {
	c := Choice{If: condition}
	for pair := range slices.Chunk(pairs, 2) {
		c.Flags = append(c.Flags, Flag{pair[0], pair[1]})
	}
	return c
}

func doubt(cause string, choices ...Choice) error { return &DoubtError{Cause: cause, Choices: choices} }

func encodingDoubt(what, given string) error {
	if given != "" {
		return fmt.Errorf("%s is not text in the encoding %s", what, given)
	}
	return &DoubtError{Cause: what + " is not UTF-8; name the file's encoding with --encoding, such as windows-1252", Guessed: true, Choices: []Choice{
		choice("it is Western European", "encoding", "windows-1252"), choice("it is Central European", "encoding", "windows-1250"),
		choice("it is Cyrillic", "encoding", "windows-1251"), choice("it is Japanese", "encoding", "shift_jis"),
		choice("it is simplified Chinese", "encoding", "gbk"), choice("it is Korean", "encoding", "euc-kr"), choice("it is UTF-16", "encoding", "utf-16"),
	}}
}

func dateOrderDoubt(cause string) error {
	return doubt(cause, choice("the day comes first", "date-order", "dmy"), choice("the month does", "date-order", "mdy"), choice("the year does", "date-order", "ymd"))
}

func decimalMarkDoubt(cause string) error {
	return doubt(cause, choice("decimals follow a comma", "decimal-mark", ","), choice("they follow a point", "decimal-mark", "."))
}
