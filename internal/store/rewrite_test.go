package store_test

import (
	"context"
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/internal/testenv"
)

func TestRewriteWaitsForTheLockAndTouchesOnlyItsOwnFiles(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"log.json": "old", "runs/RR-1.json": "gone", "site/status.json": "theirs", "notes.txt": "theirs"})
	change := func(store.Files) (store.Files, error) {
		return store.Files{"log.json": []byte("new"), "aside/1/runs/RR-1.json": []byte("gone")}, nil
	}
	release := store.RLock(dir)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if _, err := store.Rewrite(ctx, dir, false, change); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("it did not wait for a reader: %v", err)
	}
	release()

	_, err := store.Rewrite(t.Context(), dir, false, change)
	want := map[string]string{"log.json": "new", "aside/1/runs/RR-1.json": "gone", "site/status.json": "theirs", "notes.txt": "theirs"}
	if got := testenv.Files(t, dir); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
