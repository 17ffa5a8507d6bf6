package format

import (
	"fmt"

	"github.com/rota/rota/rules"
)

// changes is the field that a run or its evidence has in place of the fields marked with [unlessChanges].
func changes(doc string, fields ...Field) Field {
	base := field("base", object(
		field("run_id", recordID, "The scope's previous run."),
		field("sha256", digest, "The digest of that run's file in this folder, as it is stored."),
	), "The record that the changes apply to.")
	return optional(changesField, object(append([]Field{base}, fields...)...), doc)
}

const changesField = "changes"

func unlessChanges(f Field) Field {
	f.Unless = changesField
	return f
}

// listChanges returns the changes to a list.
func listChanges(of Schema) Schema {
	return object(
		optional("remove", list(fingerprint, 0), ""),
		optional("insert", list(object(
			optional("after", fingerprint, "Leave it out for the start of the list."),
			field("items", list(*of.Items, 0), "They replace any that have the same fingerprints."),
		), 0), ""),
	)
}

// mapChanges returns the changes to a map.
func mapChanges(of Schema) Schema {
	return object(optional("remove", list(fingerprint, 0), ""), optional("set", of, ""))
}

func changesOfEach(kind func(Schema) Schema, fields ...Field) (changes []Field) {
	for _, f := range fields {
		changes = append(changes, optional(f.Name, kind(f.Schema), ""))
	}
	return changes
}

// ExcessRows returns where a run with these counts has more rows than the original format allows.
func ExcessRows(counts rules.Counts, decidedSeen int) (excess []rules.Fault) {
	check := func(prefix string, f Field, n int) {
		if float64(n) > f.PackMax {
			message := fmt.Sprintf(tooMany, "has a length of", number(float64(n)), number(f.PackMax))
			excess = append(excess, rules.Fault{Field: prefix + f.Name, Line: 1, Message: message})
		}
	}
	for _, f := range diffRows {
		check("diff.", f, counts.Of(rules.Class(f.Name)))
	}
	check("", decidedRows, decidedSeen)
	return excess
}
