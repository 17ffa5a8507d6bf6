package format_test

import (
	"errors"
	"testing"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

func FuzzDecode(f *testing.F) {
	f.Add(sample.Story().Files()["runs/RR-4.json"])
	f.Add([]byte("run_id: &a RR-1\ndiff: {<<: {new: [{fingerprint: *a}]}, fixed: ~}\ncarried: 014\nfirst_run: yes\n? [a]\n: b\n"))
	f.Add([]byte(`{"diff": {"new": [1, {"a": [{"b": "self"}]}, ]}`))
	decoder := format.For[rules.Run](format.Run)
	f.Fuzz(func(t *testing.T, content []byte) {
		text, err := format.RecordText(nil, content)
		if err != nil {
			return
		}
		for _, syntax := range []format.Syntax{format.JSON, format.YAML} {
			file, err := decoder.Decode(text, syntax, 1)
			if _, isLimit := errors.AsType[*format.LimitError](err); err != nil && !isLimit {
				t.Fatalf("an error that is not a limit: %v", err)
			}
			if err == nil && file.Record == nil && file.Faults == nil {
				t.Fatal("no record, and no fault to say why")
			}
			for _, fault := range file.Faults[:min(len(file.Faults), 5)] {
				if fault.Line < 1 || format.Locate(text, syntax, []string{fault.Field})[0] < 1 {
					t.Fatalf("no line for %+v", fault)
				}
			}
		}
	})
}
