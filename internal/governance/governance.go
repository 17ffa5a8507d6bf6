// Package governance records people's judgement: reviews of changes, sign-offs,
// sampling and incidents. It gathers the facts from git and the history, asks package
// policy, and has the store write. The review loop does not depend on it.
package governance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// add writes one record, after complete has checked it and filled it in under the lock.
func add(ctx context.Context, s *store.Store, record rules.Record, complete func(h *audit.History) error) error {
	return s.Update(ctx, func(tx *store.Tx) (err error) {
		if *record.Head(), err = tx.Header(); err != nil {
			return err
		}
		if err := complete(tx.History); err != nil {
			return err
		}
		tx.AddRecord(record)
		return nil
	})
}

// byID returns the one record whose id is name or begins with it, in upper or lower
// case, and with or without its prefix.
func byID[T any](records []T, id func(T) string, noun, name string) (found T, err error) {
	typed := strings.ToLower(strings.TrimSpace(name))
	matches := slices.DeleteFunc(slices.Clone(records), func(r T) bool {
		whole := strings.ToLower(id(r))
		_, digits, _ := strings.Cut(whole, "-")
		return typed == "" || !strings.HasPrefix(whole, typed) && !strings.HasPrefix(digits, typed)
	})
	switch len(matches) {
	case 0:
		return found, fmt.Errorf("no %s has the id %q; pull the records if someone else made it", noun, name)
	case 1:
		return matches[0], nil
	}
	return found, fmt.Errorf("%q matches both %s and %s; give more of the id", name, id(matches[0]), id(matches[1]))
}
