package storage

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/filbert/filbert/storage/jsonc"
)

const (
	exactFloatLimit = 1 << 53         // below it, a float64 holds every integer
	float32Overflow = 1<<128 - 1<<103 // from here on, a float32 rounds to infinity
	maxNumberBytes  = 400             // exact arithmetic on longer text is slow
)

// holds reports whether v has the Go type of a number type and is in its range.
func (d DataType) holds(v Value) bool {
	bits := d.row().Bits
	switch v := v.(type) {
	case int64:
		return d.isSigned() && -largestSigned(bits)-1 <= v && v <= largestSigned(bits)
	case uint64:
		return d.isUnsigned() && v <= largestUnsigned(bits)
	case float64:
		return d.isFloat() && (bits == 64 || math.Abs(v) < float32Overflow || math.IsInf(v, 0) || math.IsNaN(v))
	}
	return false
}

// convertNumber gives an int64, a uint64 or a float64 another number type, if
// that holds it exactly.
func convertNumber(v Value, to DataType) (Value, bool) {
	if to.holds(v) {
		return v, true
	}
	var exact big.Float
	switch v := v.(type) {
	case int64:
		exact.SetInt64(v)
	case uint64:
		exact.SetUint64(v)
	case float64:
		if math.IsNaN(v) {
			return nil, false
		}
		exact.SetFloat64(v)
	default:
		return nil, false
	}
	var accuracy big.Accuracy
	switch {
	case to.isFloat():
		v, accuracy = exact.Float64()
	case !exact.IsInt():
		return nil, false
	case to.isSigned():
		v, accuracy = exact.Int64()
	default:
		v, accuracy = exact.Uint64()
	}
	return v, accuracy == big.Exact && to.holds(v)
}

// decodeNumber reads a node as a number type, if that loses nothing.
func decodeNumber(n *jsonc.Node, to DataType) (v Value, ok bool) {
	switch {
	case n.Kind == jsonc.String:
		v, ok = parseNumberString(n.Text)
	case n.Kind != jsonc.Number:
	case to.isFloat():
		v, ok = parseFloat(n)
	default:
		v, ok = parseInteger(n)
	}
	if !ok {
		return nil, false
	}
	return convertNumber(v, to)
}

// parseNumberString takes only what Encode writes: "007" and "1.5" are text.
func parseNumberString(text string) (Value, bool) {
	switch text {
	case "NaN":
		return math.NaN(), true
	case "Infinity":
		return math.Inf(1), true
	case "-Infinity":
		return math.Inf(-1), true
	}
	if i, err := strconv.ParseInt(text, 10, 64); err == nil {
		return i, strconv.FormatInt(i, 10) == text
	}
	u, err := strconv.ParseUint(text, 10, 64)
	return u, err == nil && strconv.FormatUint(u, 10) == text
}

func parseFloat(n *jsonc.Node) (float64, bool) {
	f, ok := n.Float()
	switch {
	case !ok:
		return 0, false
	case f == 0: // too small a number also reads as zero
		rest := strings.TrimLeft(n.Text, "-0.")
		return f, rest == "" || rest[0] == 'e' || rest[0] == 'E'
	case math.Abs(f) < exactFloatLimit || strings.ContainsAny(n.Text, "eE"):
		return f, true
	}
	// An integer written out in full must be the float's exact value, or its
	// shortest form padded with zeros, which is how JSON writers spell it.
	whole, _, _ := strings.Cut(n.Text, ".")
	return f, whole == strconv.FormatFloat(f, 'f', -1, 64) || whole == strconv.FormatFloat(f, 'f', 0, 64)
}

func parseInteger(n *jsonc.Node) (Value, bool) {
	if i, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
		return i, true
	}
	// The float bounds the exponent, which exact arithmetic would expand.
	switch f, ok := n.Float(); {
	case !ok || len(n.Text) > maxNumberBytes:
		return nil, false
	case f == 0:
		_, ok = parseFloat(n)
		return int64(0), ok
	}
	exact, ok := new(big.Rat).SetString(n.Text)
	switch {
	case !ok || !exact.IsInt():
		return nil, false
	case exact.Num().IsInt64():
		return exact.Num().Int64(), true
	}
	return exact.Num().Uint64(), exact.Num().IsUint64()
}
