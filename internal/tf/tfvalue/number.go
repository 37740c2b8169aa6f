package tfvalue

import (
	"math"
	"math/big"
	"strconv"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Terraform parses numbers at this precision, and compares them by their shortest decimal form.
const numberPrecision = 512

// A larger binary exponent would take unbounded time and memory to write out in decimal.
const maxExponent = 1 << 14

// Int returns a number.
func Int(n int64) Value { return Value{kind: tfschema.Number, text: strconv.FormatInt(n, 10)} }

// Float returns the number that f's shortest decimal form stands for, so Float(0.1) is HCL's 0.1.
// No state can hold an infinity or NaN, so those become the largest finite number and null.
func Float(f float64) Value {
	switch {
	case f == 0:
		return Int(0)
	case math.IsNaN(f):
		return Null()
	}
	return Value{kind: tfschema.Number, text: strconv.FormatFloat(max(-math.MaxFloat64, min(f, math.MaxFloat64)), 'f', -1, 64)}
}

// ParseNumber reads a decimal number without rounding it to a float64.
func ParseNumber(text string) (Value, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n), true
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(f) && Float(f).text == text {
		return Float(f), true
	}
	n, _, err := big.ParseFloat(text, 10, numberPrecision, big.ToNearestEven)
	switch {
	case err != nil || n.IsInf() || max(n.MantExp(nil), -n.MantExp(nil)) > maxExponent:
		return Value{}, false
	case n.Sign() == 0:
		return Int(0), true
	}
	return Value{kind: tfschema.Number, text: n.Text('f', -1)}, true
}

// Float returns the float64 nearest to a number, and whether Float would give the number back.
func (v Value) Float() (f float64, exact bool) {
	f, _ = strconv.ParseFloat(v.text, 64) // out of range gives an infinity, which is not exact
	const digitsThatAlwaysFit = 15
	return f, len(v.text) <= digitsThatAlwaysFit || Float(f).text == v.text
}

func (v Value) bigFloat() *big.Float {
	n, _, err := big.ParseFloat(v.text, 10, numberPrecision, big.ToNearestEven)
	if err != nil {
		return new(big.Float)
	}
	return n
}
