package rules_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/rota/rota/rules"
)

func sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func TestDigestIsOfTheCanonicalForm(t *testing.T) {
	got := rules.Digest(rules.Churn{Measure: "<é>\n", Cap: 1e2})
	if want := sum(`{"cap":100,"measure":"<é>\n"}`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLedgerIDLeavesOutTheIDAndKeepsSpelling(t *testing.T) {
	line := rules.Line{ID: "FX-old", Type: rules.Fix, Fingerprint: "f", At: at("2026-03-09 14:30+02:00"), By: "me", Ref: "abc"}
	want := "FX-" + sum(`{"at":"2026-03-09 14:30+02:00","by":"me","fingerprint":"f","ref":"abc","type":"fix"}`)[:10]
	if got := line.WantID(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLogPinnerAgreesWithHashingTheWholeArray(t *testing.T) {
	var pinner rules.LogPinner
	entries := []rules.Entry{}
	for i := range 5 {
		want := rules.Pin{Store: "rota", Key: "log", Version: i + 1, SHA256: rules.Digest(entries)}
		if got := pinner.Pin(); got != want {
			t.Fatalf("after %d entries: got %+v, want %+v", i, got, want)
		}
		entries = append(entries, rules.Entry{RunID: fmt.Sprint("RR-", i), ReviewedAt: at("2026-03-09")})
		pinner.Add(entries[i])
	}
}

func TestFindingID(t *testing.T) {
	if got := rules.FindingID("abc"); got != "F-ba7816bf8f01" {
		t.Error(got)
	}
}

func TestNames(t *testing.T) {
	for reference, want := range map[string]bool{
		"AP-1": true, "see (AP-1)": true, "under AP-1.": true, "AP-2/AP-1": true, "éAP-1": true,
		"AP-10": false, "AP-1.2": false, "XAP-1": false, "AP-1_b": false, "ap-1": false, "": false,
	} {
		if got := rules.Names(reference, "AP-1"); got != want {
			t.Errorf("Names(%q, AP-1) = %t", reference, got)
		}
	}
}
