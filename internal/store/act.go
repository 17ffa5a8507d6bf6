package store

import "github.com/rota/rota/rules"

// SeesAllActs refuses a clock that is behind a record of someone's judgement. The
// history would leave that record out, and so miss a correction or a defect.
func (s *State) SeesAllActs() error {
	for _, file := range s.records.AllActs() {
		if act := (*file.Record).Head(); act.At.UTC().After(s.History.AsOf()) {
			return behind(s.History.AsOf(), act.ID, act.At.UTC())
		}
	}
	return nil
}

// NewAct returns the head of a record that comes after all that are on file. It
// takes a turn within its second, so that no record is dated ahead of the clock.
func (tx *Tx) NewAct(by string, role rules.Role) rules.RecordHeader {
	act := rules.RecordHeader{At: Stamp(tx.Now), By: by, Role: role}
	for _, file := range tx.records.AllActs() {
		if other := (*file.Record).Head(); other.At.UTC().Equal(act.At.UTC()) {
			act.Turn = max(act.Turn, other.Turn+1)
		}
	}
	return act
}

// AddAct gives a record its id, and writes it.
func (tx *Tx) AddAct(record rules.Record) {
	record.Head().ID = record.WantID()
	tx.Add(record.Folder(), record.Head().ID, record)
}
