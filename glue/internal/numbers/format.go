// Package numbers gives Number and BigInt a toLocaleString that formats as
// Node's does. goja's is toString under another name.
//
// The default locale is en-US on every machine, so that a game plays the same on
// all of them. A locale or an option that is not supported is an error.
package numbers

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// unset stands for a number of digits that was not given.
const unset = -1

// options are the supported options of Intl.NumberFormat.
type options struct {
	style    string // "decimal", "percent" or "currency"
	currency string
	grouping string // "auto", "always", "min2", or "" for none

	minInteger, minFraction, maxFraction int
}

// format is a locale and options, with every default worked out.
type format struct {
	options
	locale         *locale
	prefix, suffix string
}

func newFormat(localeNames []string, o options) (*format, error) {
	l, err := findLocale(localeNames)
	if err != nil {
		return nil, err
	}
	f := &format{options: o, locale: l}
	usualMin, usualMax := 0, 3
	switch o.style {
	case "percent":
		f.prefix, f.suffix, usualMax = l.beforePercent, l.afterPercent, 0
	case "currency":
		f.prefix, usualMin, err = l.currency(o.currency)
		if err != nil {
			return nil, err
		}
		usualMax = usualMin
	}
	// A bound that is not given makes way for the one that is.
	switch {
	case o.minFraction == unset && o.maxFraction == unset:
		f.minFraction, f.maxFraction = usualMin, usualMax
	case o.minFraction == unset:
		f.minFraction = min(usualMin, o.maxFraction)
	case o.maxFraction == unset:
		f.maxFraction = max(usualMax, o.minFraction)
	case o.minFraction > o.maxFraction:
		return nil, errors.New("minimumFractionDigits is more than maximumFractionDigits")
	}
	return f, nil
}

// float rounds the shortest decimal that stands for the number, as Node does. So
// 1.005 gives 1.01 to two places, although its exact value is 1.00499… and toFixed gives 1.00.
func (f *format) float(value float64) string {
	switch {
	case math.IsNaN(value):
		return f.prefix + f.locale.nan + f.suffix
	case math.IsInf(value, 0):
		return f.sign(value < 0) + f.prefix + "∞" + f.suffix
	}
	shortest, _ := new(big.Rat).SetString(strconv.FormatFloat(math.Abs(value), 'e', -1, 64))
	return f.sign(math.Signbit(value)) + f.magnitude(shortest)
}

func (f *format) integer(value *big.Int) string {
	exact := new(big.Rat).SetInt(value)
	return f.sign(value.Sign() < 0) + f.magnitude(exact.Abs(exact))
}

func (f *format) sign(negative bool) string {
	if negative {
		return f.locale.minus
	}
	return ""
}

func (f *format) magnitude(value *big.Rat) string {
	if f.style == "percent" {
		value.Mul(value, big.NewRat(100, 1))
	}
	whole, fraction, _ := strings.Cut(value.FloatString(f.maxFraction), ".") // it rounds halves away from zero
	fraction = fraction[:max(len(strings.TrimRight(fraction, "0")), f.minFraction)]
	text := f.grouped(strings.Repeat("0", max(0, f.minInteger-len(whole))) + whole)
	if fraction != "" {
		text += f.locale.point + fraction
	}
	if f.style == "currency" && needsSpace(f.prefix) {
		text = noBreakSpace + text
	}
	return f.prefix + text + f.suffix
}

func (f *format) grouped(digits string) string {
	l := f.locale
	shortest := l.lastGroup + 1 // the fewest digits that get a separator
	if f.grouping == "min2" || f.grouping == "auto" && slices.Contains(plainThousands, l.name) {
		shortest++
	}
	if f.grouping == "" || len(digits) < shortest {
		return digits
	}
	var groups []string
	for size := l.lastGroup; len(digits) > 0; size = l.group {
		start := max(0, len(digits)-size)
		groups = append(groups, digits[start:])
		digits = digits[:start]
	}
	slices.Reverse(groups)
	return strings.Join(groups, l.separator)
}
