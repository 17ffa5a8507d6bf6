package rules

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// OwnStore is the store of the pins that rota writes.
const OwnStore = "rota"

// A Pin identifies one exact version of a catalog or of the log, by its digest.
type Pin struct {
	Store   string `json:"store"`
	Key     string `json:"key"`
	Version int    `json:"version"`
	SHA256  string `json:"value_sha256"`
}

// Digest returns the hex SHA-256 of a record's RFC 8785 form. A value that has
// no JSON form, such as NaN, gives "", which matches no pin.
func Digest(record any) string {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	text, err := canonical(buffer, record)
	if err != nil {
		return ""
	}
	return hexSum(text)
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// IsDigest reports whether s is 64 lowercase hex digits.
//
// Deprecated: For rota's own use.
func IsDigest(s string) bool {
	return len(s) == 2*sha256.Size && strings.Trim(s, "0123456789abcdef") == ""
}

func hexSum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// canonical returns a record's RFC 8785 form, which it keeps in the buffer.
func canonical(buffer *bytes.Buffer, record any) (jsontext.Value, error) {
	buffer.Reset()
	err := json.MarshalWrite(buffer, record, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	value := jsontext.Value(buffer.Bytes())
	err = value.Canonicalize(jsontext.AllowDuplicateNames(true)) // Marshal has looked for those.
	return value, err
}

// A LogPinner gives the pin of a log as it grows, hashing each entry once. The
// zero LogPinner gives the pin of an empty log.
type LogPinner struct {
	open    hash.Cloner // the array so far, without its closing bracket
	entries int
}

// Add appends an entry.
func (p *LogPinner) Add(entry Entry) {
	separator := ","
	if p.entries == 0 {
		p.open = sha256.New().(hash.Cloner)
		separator = "["
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	text, _ := canonical(buffer, entry) // Strings and integers always have a JSON form.
	p.open.Write([]byte(separator))
	p.open.Write(text)
	p.entries++
}

// Pin returns the log_ref that names the entries added so far.
func (p *LogPinner) Pin() Pin {
	pin := Pin{Store: OwnStore, Key: "log", Version: p.entries + 1, SHA256: hexSum([]byte("[]"))}
	if p.entries > 0 {
		closed, _ := p.open.Clone() // SHA-256 can always be cloned.
		closed.Write([]byte("]"))
		pin.SHA256 = hex.EncodeToString(closed.Sum(nil))
	}
	return pin
}
