package numbers

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// x/text has the locale data of 2017, and some of it has changed since. So only
// what is listed here is offered, and a test compares each entry with Node.
var (
	supportedLocales = strings.Fields(`bg bg-BG cs cs-CZ da da-DK de de-AT de-CH de-DE el el-GR en en-AU en-CA en-GB en-IE en-IN en-NZ en-US
		es es-ES fi fi-FI fr fr-BE fr-CA fr-FR hi hi-IN hu hu-HU id id-ID it it-IT ja ja-JP ko ko-KR nb nb-NO nl nl-BE nl-NL pl pl-PL
		pt pt-BR pt-PT ro ro-RO ru ru-RU sk sk-SK sv sv-SE th th-TH tr tr-TR uk uk-UA vi vi-VN zh zh-CN zh-Hans zh-Hant zh-HK zh-TW`)

	// plainThousands are the locales that write 1234 with no separator, but 12 345 with one.
	plainThousands = strings.Fields("bg bg-BG es es-ES hu hu-HU it it-IT pl pl-PL pt-PT")

	newerSeparators = map[string]string{"de-CH": "'", "fr": narrowSpace, "fr-BE": narrowSpace, "fr-FR": narrowSpace}
	newerNaN        = map[string]string{"sv": "NaN", "sv-SE": "NaN"}

	// x/text does not say where a currency's symbol goes. In these locales it goes first.
	currencyLocales = []string{"en", "en-US", "en-GB"}

	supportedCurrencies = strings.Fields("AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD ILS INR JPY KRW MXN NOK NZD PLN RUB SEK SGD TRY TWD UAH USD ZAR")
)

const (
	defaultLocale = "en-US"
	narrowSpace   = "\u202f"
	noBreakSpace  = "\u00a0"
)

// locale is how numbers are written in one place.
type locale struct {
	name                        string
	printer                     *message.Printer
	minus, point, nan           string
	separator                   string
	lastGroup, group            int    // the digits between separators: 3 and 2 in India's 12,34,567
	beforePercent, afterPercent string // what goes round a percentage
}

// locales works each one out when it is first used.
var locales = func() map[string]func() *locale {
	all := map[string]func() *locale{}
	for _, name := range supportedLocales {
		all[name] = sync.OnceValue(func() *locale { return newLocale(name) })
	}
	return all
}()

// findLocale gives the first supported locale of a list, as Node does. Where Node
// would fall back to the machine's own, it fails.
func findLocale(names []string) (*locale, error) {
	if len(names) == 0 {
		return locales[defaultLocale](), nil
	}
	for _, name := range names {
		tag, err := language.Parse(name)
		if err != nil || strings.Contains(name, "_") { // Parse takes en_US, and Node does not
			return nil, fmt.Errorf("%q is not a locale", name)
		}
		if found := locales[tag.String()]; found != nil {
			return found(), nil
		}
	}
	return nil, fmt.Errorf("the locale %s is not supported; these are: %s", strings.Join(names, " or "), strings.Join(supportedLocales, ", "))
}

// newLocale learns a locale's symbols from samples, since x/text does not export them. It
// cannot format the number itself: it rounds halves to even, and does not take a big integer.
func newLocale(name string) *locale {
	p := message.NewPrinter(language.MustParse(name))
	l := &locale{name: name, printer: p, nan: cmp.Or(newerNaN[name], p.Sprint(number.Decimal(math.NaN())))}
	l.minus = strings.TrimSuffix(p.Sprint(number.Decimal(-1)), "1")
	l.point = strings.Trim(p.Sprint(number.Decimal(1.1)), "1")
	l.beforePercent, l.afterPercent, _ = strings.Cut(p.Sprint(number.Percent(0.01)), "1")

	sample := p.Sprint(number.Decimal(1_111_111_111))
	l.separator, _, _ = strings.Cut(strings.TrimLeft(sample, "1"), "1")
	groups := strings.Split(sample, l.separator)
	l.lastGroup, l.group = len(groups[len(groups)-1]), len(groups[len(groups)-2])
	l.separator = cmp.Or(newerSeparators[name], l.separator)
	return l
}

// currency gives what goes before an amount of a currency, and its usual number of decimals.
func (l *locale) currency(code string) (symbol string, decimals int, err error) {
	if !slices.Contains(currencyLocales, l.name) {
		return "", 0, fmt.Errorf("the style \"currency\" is not supported in the locale %s, only in %s", l.name, strings.Join(currencyLocales, ", "))
	}
	if !slices.Contains(supportedCurrencies, strings.ToUpper(code)) {
		return "", 0, fmt.Errorf("the currency %q is not supported; these are: %s", code, strings.Join(supportedCurrencies, ", "))
	}
	unit := currency.MustParseISO(code)
	decimals, _ = currency.Standard.Rounding(unit)
	return l.printer.Sprint(currency.Symbol(unit)), decimals, nil
}

// needsSpace reports whether a currency's symbol is a word, as in "CHF 5.00", and not a sign, as in "$5.00".
func needsSpace(symbol string) bool {
	return strings.TrimRightFunc(symbol, unicode.IsLetter) != symbol
}
