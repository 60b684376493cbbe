package main

import (
	"strings"

	"github.com/spf13/pflag"

	"guildgraph/config"
	"guildgraph/internal/ingest/preset"
)

func addSourceFlags(flags *pflag.FlagSet, name *string, s *config.Source) {
	flags.StringVar(name, "source", "", "use the options of the source with this `NAME` in the settings")
	flags.StringVar(&s.Preset, "preset", "", "read a known system's data: the `NAME` "+strings.Join(preset.Names(), ", ")+", or a YAML file")
	flags.StringVar(&s.Kind, "kind", "", "the `KIND` of log, if it cannot be detected")
	flags.StringArrayVar(&s.Columns, "column", nil, "where a field is, as `FIELD=COLUMN`; may be repeated")
	flags.StringArrayVar(&s.Values, "value", nil, "what a cell means, as `FIELD:CELL=MEANING`; may be repeated")
	flags.StringArrayVar(&s.Where, "where", nil, "keep only the rows that meet a `CONDITION` such as status=paid or tribe!=5; may be repeated")
	flags.StringVar(&s.GroupType, "group-type", "", "the `TYPE` of group that is the guild, in logs with several types")
	flags.StringVar(&s.Sheet, "sheet", "", "the `NAME` of the sheet to read in a workbook")
	flags.StringVar(&s.Header, "header", "", "the `COLUMNS` of a file with no header, such as time,player,guild,zone")
	flags.StringVar(&s.DateOrder, "date-order", "", "the `ORDER` of dates such as 01/02/03: dmy, mdy or ymd")
	flags.StringVar(&s.DecimalMark, "decimal-mark", "", "the `MARK` in numbers: a point or a comma")
	flags.StringVar(&s.Encoding, "encoding", "", "the text's `ENCODING`, if it is not UTF-8 and has no byte-order mark")
	flags.StringVar(&s.TimeZone, "time-zone", "", "the `ZONE` of times that have no offset (default UTC)")
}
