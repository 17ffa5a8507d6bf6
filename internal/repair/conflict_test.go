package repair

import "testing"

func TestSplit(t *testing.T) {
	for name, c := range map[string]struct{ text, ours, theirs, label string }{
		"merge":      {"a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> main\nd\n", "a\nb\nd\n", "a\nc\nd\n", "main"},
		"diff3":      {"<<<<<<< HEAD\nb\n||||||| 1a2b3c\nold\n=======\nc\n>>>>>>> work\n", "b\n", "c\n", "work"},
		"CRLF":       {"<<<<<<< HEAD\r\nb\r\n=======\r\nc\r\n>>>>>>> main\r\n", "b\r\n", "c\r\n", "main"},
		"two, empty": {"<<<<<<< A\n=======\nc\n>>>>>>> B\n=======\n<<<<<<< A\nb\n=======\n>>>>>>> B\n", "=======\nb\n", "c\n=======\n", "B"},
	} {
		h, ok := split([]byte(c.text))
		if !ok || string(h.ours) != c.ours || string(h.theirs) != c.theirs || h.theirLabel != c.label {
			t.Errorf("%s: got %q, %t", name, h, ok)
		}
	}
	if _, ok := split([]byte(`{"title": "<<<<<<< is a marker"}`)); ok {
		t.Error("a marker in a title is taken for a conflict")
	}
}
