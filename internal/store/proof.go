package store

import "github.com/rota/rota/rules"

// AddProof writes a proof of the whole log, as the one that follows the newest.
func (tx *Tx) AddProof(proof *rules.Proof) {
	proof.Number, proof.At, proof.Log = 1, Stamp(tx.Now), tx.pinLog()
	if last := tx.History.NewestProof(); last != nil {
		proof.Number, proof.Previous = last.Number+1, last.ID
		if last.At.UTC().After(proof.At.UTC()) {
			proof.At = last.At
		}
	}
	proof.ID = proof.WantID()
	tx.Add("proofs", proof.ID, proof)
}
