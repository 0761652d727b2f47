// Lets fzt's tests ask Go's own corpus reader and writer what they make of a file.
package gooracle

import (
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	_ "unsafe"
)

//go:linkname marshal internal/fuzz.marshalCorpusFile
func marshal(values ...any) []byte

//go:linkname unmarshal internal/fuzz.unmarshalCorpusFile
func unmarshal(file []byte) ([]any, error)

// describe gives each value's type, and its bytes or bits in hex.
func describe(values ...any) (text string) {
	for _, value := range values {
		kind := reflect.TypeOf(value)
		name := strings.Replace(kind.String(), "uint8", "byte", 1)
		switch v := value.(type) {
		case bool:
			value = map[bool]int{true: 1}[v]
		case float32:
			value = math.Float32bits(v)
		case float64:
			value = math.Float64bits(v)
		case int, int8, int16, int32, int64:
			value = uint64(reflect.ValueOf(v).Int()) & (math.MaxUint64 >> (64 - kind.Bits()))
		}
		text += fmt.Sprintf("%s=%x;", name, value)
	}
	return text
}

// TestRead takes a file in hex on each line of stdin. It answers "error", or the values and, in hex, the
// file that Go writes for them.
func TestRead(t *testing.T) {
	input, _ := io.ReadAll(os.Stdin)
	for _, line := range strings.Fields(string(input)) {
		file, _ := hex.DecodeString(line)
		if values, err := unmarshal(file); err != nil || len(values) == 0 {
			fmt.Println("error")
		} else {
			fmt.Printf("%s %x\n", describe(values...), marshal(values...))
		}
	}
}

// FuzzFail makes Go save an entry at once.
func FuzzFail(f *testing.F) {
	f.Fuzz(func(t *testing.T, data []byte, number int16) {
		if len(data) > 0 {
			t.Fail()
		}
	})
}
