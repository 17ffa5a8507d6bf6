package workspace

import (
	"iter"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// listRuns lists the runs and their evidence, and gives the records a way to read them.
func (r *reader) listRuns(records *rules.Records) {
	inRuns, inEvidence := r.list(format.KindOf(new(rules.Run)).Path), r.list(format.KindOf(new(rules.Evidence)).Path)
	load := func(name string) (files rules.RunFiles, err error) {
		if files.Run, err = read(inRuns, name, runs); err == nil {
			files.Evidence, err = read(inEvidence, name, evidence)
		}
		return compact.WithDigests(files), err
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(inRuns.files)), maps.Keys(inEvidence.files))
	slices.SortFunc(names, rules.CompareIDs)
	records.RunNames, records.Unfinished = slices.Compact(names), r.unfinished(inRuns, inEvidence)
	records.Stored = func(names []string) iter.Seq2[rules.RunFiles, error] { return inOrder(names, load) }
	records.Runs = compact.Whole(records.Stored)
}

// inOrder loads the names on all cores and yields the results in the order of
// the names, up to the first error. It reads only a few batches ahead, so
// memory does not grow with the log.
func inOrder[T any](names []string, load func(name string) (T, error)) iter.Seq2[T, error] {
	const batchSize = 16 // enough that handing a batch over costs little beside loading it
	type batch struct {
		loaded []T
		err    error
		done   chan struct{}
	}
	return func(yield func(T, error) bool) {
		if len(names) == 1 {
			yield(load(names[0]))
			return
		}
		var workers sync.WaitGroup
		ahead, stop := make(chan *batch, 2*runtime.GOMAXPROCS(0)), make(chan struct{})
		defer workers.Wait()
		defer close(stop)

		workers.Go(func() {
			defer close(ahead)
			for chunk := range slices.Chunk(names, batchSize) {
				b := &batch{done: make(chan struct{})}
				select {
				case ahead <- b:
				case <-stop:
					return
				}
				workers.Go(func() {
					defer close(b.done)
					for _, name := range chunk {
						value, err := load(name)
						if err != nil {
							b.err = err
							return
						}
						b.loaded = append(b.loaded, value)
					}
				})
			}
		})

		for b := range ahead {
			<-b.done
			for _, value := range b.loaded {
				if !yield(value, nil) {
					return
				}
			}
			if b.err != nil {
				yield(*new(T), b.err)
				return
			}
		}
	}
}
