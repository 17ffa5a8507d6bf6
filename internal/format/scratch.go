package format

import (
	"bytes"
	"hash/maphash"
	"reflect"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A scratch is what one reading leaves for the next. It lets a record take no
// more memory than it needs, which for a long log is most of rota's.
type scratch struct {
	decoder jsontext.Decoder
	lists   map[*binding]reflect.Value // in which a list grows before it is copied out
	texts   [1 << 13]string            // met lately, by hash
}

var (
	scratches = sync.Pool{New: func() any { return &scratch{lists: map[*binding]reflect.Value{}} }}
	seed      = maphash.MakeSeed()
)

func (s *scratch) scanner(text []byte) scanner {
	// The walker finds repeated names itself, and goes on past them.
	s.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	return scanner{Decoder: &s.decoder, text: text}
}

// intern shares the texts that come again and again, as fingerprints do from run to run.
func (s *scratch) intern(text []byte) string {
	slot := &s.texts[maphash.Bytes(seed, text)%uint64(len(s.texts))]
	if *slot != string(text) {
		*slot = string(text)
	}
	return *slot
}

// list returns an empty, settable slice of a type. No format holds a list within itself.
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
