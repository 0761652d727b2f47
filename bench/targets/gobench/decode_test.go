package gobench

import (
	"encoding/json"
	"testing"
)

type record struct {
	Name  string
	Count int
	Ratio float64
	Tags  []string
	Extra map[string]any
	Next  *record
}

// FuzzDecode has no bug: it grows a corpus on encoding/json.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"Name":"a\u00e9","Count":1,"Ratio":2e3,"Tags":["b"],"Extra":{"c":[null,true]},"Next":{}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, value := range []any{new(any), new(record)} {
			if json.Unmarshal(data, value) == nil {
				json.Marshal(value)
			}
		}
	})
}
