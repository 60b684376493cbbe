package pipeline

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/ingest/preset"
	"guildgraph/internal/store"
	"guildgraph/internal/store/rowstore"
)

// ErrUnreadable is the kind of game.ErrInvalid for inputs that cannot be read as a log. Nothing has been stored.
var ErrUnreadable = game.Errorf(game.ErrInvalid, "the input cannot be read as a log")

// Check reports what is wrong with a sync's settings, before any work is done.
func Check(source config.Source, graph config.Graph) error {
	_, badSource := newReader(SyncRequest{Source: source}, config.Sync{}, nil)
	rules := game.DefaultRules()
	setRules(&rules, graph)
	_, badRules := rules.Calendar()
	return cmp.Or(badSource, badRules)
}

func newReader(request SyncRequest, limits config.Sync, preset *preset.Preset) (*gamelog.Reader, error) {
	source := request.Source
	columns, badColumns := gamelog.ParseColumns(source.Columns)
	values, badValues := gamelog.ParseValues(source.Values)
	where, badWhere := gamelog.ParseWhere(source.Where)
	header, badHeader := gamelog.ParseHeader(source.Header)
	zone, badZone := time.LoadLocation(source.TimeZone)
	if badZone != nil {
		badZone = fmt.Errorf("--time-zone: %q is not a time zone such as UTC or Europe/Berlin", source.TimeZone)
	}
	if source.TimeZone == "" {
		zone = nil // The preset may give one.
	}
	if err := cmp.Or(badColumns, badValues, badWhere, badHeader, badZone); err != nil {
		return nil, err
	}
	return gamelog.NewReader(gamelog.Options{
		Server: request.Server, Kind: source.Kind, Columns: columns, Values: values, Header: header,
		Where: where, GroupType: source.GroupType, Preset: preset, Sheet: source.Sheet,
		DateOrder: source.DateOrder, DecimalMark: source.DecimalMark, Encoding: source.Encoding, TimeZone: zone,
		Strict: request.Strict || limits.Strict, Partial: request.Partial, OnBadRow: request.OnBadRow,
		Limits: gamelog.Limits{
			LineBytes: limits.MaxLineBytes, FieldBytes: limits.MaxFieldBytes, FileBytes: limits.MaxFileBytes, Rows: limits.MaxRows,
		},
	})
}

// read returns each server's rows, and adds a report for each input to result.
func (p *Pipeline) read(ctx context.Context, request SyncRequest, inputs []Input, result *SyncResult) (map[string]*game.Log, error) {
	chosen, err := loadPreset(request.Source, p.Config.DataDir)
	if err != nil {
		return nil, game.Errorf(game.ErrInvalid, "%w", err)
	}
	// Failing to save a bad row is no fault of the input, so a later try may succeed.
	var notSaved error
	if save := request.OnBadRow; save != nil {
		request.OnBadRow = func(row BadRow) error {
			notSaved = save(row)
			return notSaved
		}
	}
	reader, err := newReader(request, p.Config.Sync, chosen)
	if err != nil {
		return nil, game.Errorf(game.ErrInvalid, "%w", err)
	}
	for _, input := range inputs {
		in, err := input.Open(ctx)
		if err != nil {
			return nil, err
		}
		report, err := reader.ReadInput(ctx, gamelog.Input{Name: input.Name, Kind: input.Kind, Time: input.Time}, in)
		result.Files = append(result.Files, report)
		if err = errors.Join(err, in.Close()); err != nil {
			if notSaved == nil && !errors.Is(err, game.ErrUnavailable) {
				err = game.Errorf(ErrUnreadable, "%w", err)
			}
			return nil, cmp.Or(context.Cause(ctx), err)
		}
	}
	logs, err := reader.Logs()
	if errors.Is(err, gamelog.ErrNoRows) {
		err = fmt.Errorf("%w. If an empty increment is normal here, give --allow-empty", err)
	}
	if err != nil {
		return nil, game.Errorf(ErrUnreadable, "%w", err)
	}
	return logs, nil
}

// fileKey identifies a file's content together with the options it is read with.
func fileKey(input Input, request SyncRequest) string {
	if input.Version == "" {
		return ""
	}
	s := request.Source
	how := []any{input.Version, request.Server, s.Kind, s.Columns, s.Values, s.Header, s.DateOrder, s.DecimalMark, s.Encoding, s.TimeZone}
	// Stored keys were made from the options above, so the others count only when they are set.
	if s.Preset+s.GroupType+s.Sheet != "" || len(s.Where) > 0 {
		how = append(how, s.Preset, s.GroupType, s.Sheet, s.Where)
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", how)))
}

// unsynced leaves out the files that have been synced. A file whose rows were
// replaced since is read again only if the user names it.
func (p *Pipeline) unsynced(ctx context.Context, request SyncRequest) ([]Input, error) {
	var keys []string
	for _, input := range request.Inputs {
		if key := fileKey(input, request); key != "" {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 || request.Reread || request.Replace != nil {
		return request.Inputs, nil
	}
	synced, err := store.Of(p.Store).Rows.SyncedFiles(ctx, keys)
	return slices.DeleteFunc(slices.Clone(request.Inputs), func(input Input) bool {
		replaced, ok := synced[fileKey(input, request)]
		return ok && (!replaced || !input.Named)
	}), err
}

// filesOf lists the inputs that gave a server rows.
func filesOf(server string, inputs []Input, request SyncRequest, reports []FileReport) []rowstore.File {
	var files []rowstore.File
	for i, report := range reports {
		kind, err := gamelog.StoredKind(report.Kind)
		if err != nil || report.Servers[server] == 0 && !slices.Contains(report.TransfersTo, server) {
			continue
		}
		files = append(files, rowstore.File{
			Name: report.File, Key: fileKey(inputs[i], request), Kind: kind, First: report.From, Last: report.To,
			Servers: len(report.Servers) + len(report.TransfersTo),
		})
	}
	return files
}
