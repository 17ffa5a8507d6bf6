package export

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/rules"
)

// writeRuns writes each run and its evidence in full, one at a time.
func (x *exporter) writeRuns(ctx context.Context) error {
	// In the log's order, each run comes after the one that it is stored against.
	names := slices.Clone(x.records.RunNames)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(x.position[a], x.position[b]) })
	i := 0
	for files, err := range x.records.Runs(names) {
		if err == nil {
			err = context.Cause(ctx)
		}
		if err == nil {
			err = x.writeRun(names[i], files)
		}
		if err != nil {
			return err
		}
		i++
	}
	return nil
}

func (x *exporter) writeRun(name string, files rules.RunFiles) error {
	position, logged := x.position[name]
	if !logged && slices.Contains(x.records.Unfinished, name) {
		x.leaveOut(files.Run.Path, show.Leftover)
		x.leaveOut(files.Evidence.Path, show.Leftover)
		return nil
	}
	if files.Run.Record != nil {
		x.Runs++
		if !files.Run.Record.ReplayedAt.IsZero() {
			x.Kept.Replayed++
		}
	}
	if err := writeWhole(x, files.Run, false); err != nil {
		return err
	}
	edited := false
	if files.Evidence.Record != nil {
		// The reader may need its own maps again, for the scope's next run.
		e := *files.Evidence.Record
		e.Details, e.Unsettled = maps.Clone(e.Details), maps.Clone(e.Unsettled)
		hidTexts := x.secrets.hideTexts(position, &e)
		hidden, renamed := x.secrets.hide(position, &e), renameDoubts(e.Unsettled)
		x.HiddenTitles += hidden
		x.RenamedDoubts += renamed
		x.Kept.Handovers += len(e.Handovers)
		files.Evidence.Record, edited = &e, hidTexts || hidden+renamed > 0
	}
	return writeWhole(x, files.Evidence, edited)
}

// writeWhole writes a run or its evidence in full. A file that needs no change is left to be copied,
// so that it keeps its comments, and the keys that other tools have added.
func writeWhole[T any](x *exporter, file rules.File[T], edited bool) error {
	switch {
	case !file.Present():
	case file.Unresolved != nil:
		x.leaveOut(file.Path, show.BrokenChain)
	case edited || file.Base != "":
		x.withhold(file.Path)
		x.Files++
		return x.draft.WriteRecord(strings.TrimSuffix(file.Path, path.Ext(file.Path))+".json", file.Record)
	}
	return nil
}
