package gamelog

import (
	"maps"
	"slices"

	"guildgraph/game"
)

// fileStarts holds, for each page in which identical rows count apart, where each file's rows begin.
type fileStarts map[game.PageKey][]int

func (s *serverRows) noteStart(key game.PageKey) {
	if key != s.lastPage && !s.pages[key] {
		s.pages[key], s.starts[key] = true, append(s.starts[key], len(s.log.Page(key)))
	}
	s.lastPage = key
}

// dropOverlaps keeps each row as many times as the file with the most copies has it, as syncing the files one by one would.
func (s *serverLog) dropOverlaps() {
	maps.DeleteFunc(s.starts, func(_ game.PageKey, starts []int) bool { return len(starts) < 2 })
	if len(s.starts) == 0 {
		return
	}
	type copies struct{ file, inFile, kept int }
	var page game.PageKey
	var counts map[game.Row]copies
	var index int
	s.log.Edit(func(kind game.Kind, row *game.Row, _ func(game.Word) string) bool {
		key := game.PageKey{Kind: kind, Day: game.PageDay(row.Time)}
		if s.starts[key] == nil {
			return true
		} else if key != page || counts == nil {
			page, counts, index = key, map[game.Row]copies{}, 0
		}
		index++
		file, _ := slices.BinarySearch(s.starts[key], index)
		c := counts[*row]
		if c.file != file {
			c.file, c.inFile = file, 0
		}
		c.inFile++
		counts[*row] = copies{file, c.inFile, max(c.kept, c.inFile)}
		return c.inFile > c.kept
	})
	clear(s.starts)
}
