package format

import (
	"bytes"
	"hash/maphash"
	"reflect"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A scratch holds buffers that are reused from one record to the next. Records then take
// no more memory than they need, and for a long log they are most of rota's memory.
type scratch struct {
	decoder jsontext.Decoder
	lists   map[*binding]reflect.Value // in which a list grows before it is copied out
	texts   [1 << 10]recentText        // by hash, and few enough to stay in the processor's cache
}

type recentText struct {
	hash uint64
	text string
}

var (
	scratches = sync.Pool{New: func() any { return &scratch{lists: map[*binding]reflect.Value{}} }}
	seed      = maphash.MakeSeed()
)

func (s *scratch) scanner(text []byte) scanner {
	// The walker finds repeated names itself, and continues after them.
	s.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	return scanner{Decoder: &s.decoder, text: text}
}

// intern shares strings that repeat, such as fingerprints.
func (s *scratch) intern(text []byte) string {
	hash := maphash.Bytes(seed, text)
	slot := &s.texts[hash%uint64(len(s.texts))]
	if slot.hash != hash || slot.text != string(text) {
		*slot = recentText{hash, string(text)}
	}
	return slot.text
}

// list returns an empty, settable slice of a type. No format is recursive.
func (s *scratch) list(b *binding, t reflect.Type) reflect.Value {
	list, ok := s.lists[b]
	if !ok {
		list = reflect.New(t).Elem()
		s.lists[b] = list
	}
	list.Clear()
	list.SetLen(0)
	return list
}
