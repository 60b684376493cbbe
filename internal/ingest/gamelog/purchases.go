package gamelog

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"guildgraph/game"
)

var (
	// paymentEvents are what an analytics export calls a payment.
	paymentEvents = setOf("purchase purchased payment paid iap inapppurchase buy refund refunded chargeback")
	// unpaid are the statuses of an order that brought no money.
	unpaid = setOf("failed failure declined denied rejected error cancelled canceled pending expired void voided abandoned sandbox test")
	// A refund has its own row. A refunded payment has one row, whose status was changed later.
	refunds  = setOf("refund chargeback")
	refunded = setOf("refunded chargedback reversed")
)

// withoutSymbol splits $4.99 into the number and the currency's symbol.
func withoutSymbol(cell []byte) (number, symbol []byte) {
	isSymbol := func(r rune) bool { return unicode.Is(unicode.Sc, r) }
	i := bytes.IndexFunc(cell, isSymbol)
	if i < 0 {
		return cell, nil
	}
	symbol = []byte(string(bytes.Runes(cell[i:])[0]))
	return bytes.TrimSpace(bytes.Replace(cell, symbol, nil, 1)), symbol
}

func addPurchase(r *rowReader) {
	status := normalize(string(r.cell(fStatus, isMissing)))
	if unpaid[status] {
		r.skip("status " + quote(status))
	}
	row := game.Row{Time: r.times.read(fTime), Player: r.player(fPlayer), Label: r.optional(fItem), Value: r.optional(fID)}
	cell, symbol := withoutSymbol(r.cell(fAmount, isMissing))
	amount, ok := r.numbers.parse(cell)
	if len(cell) == 0 {
		r.failf("amount is empty")
	} else if !ok {
		r.failf("amount %s is not a number", quote(cell))
	}
	column := r.keyOf(fAmount)
	switch {
	case strings.HasSuffix(column, "cents"):
		amount /= 100
	case strings.HasSuffix(column, "micros"):
		amount /= 1e6
	}
	if strings.Contains(column, "price") {
		amount *= r.numbers.read(fQuantity, 1)
	}
	currency := strings.ToUpper(string(r.cell(fCurrency, isMissing)))
	if strings.Contains(column, "usd") {
		currency = "USD" // The currency column then says what the player paid in.
	} else if meaning, ok := r.values[fCurrency][string(symbol)]; currency == "" && ok {
		currency = meaning
	} else if currency == "" {
		currency = string(symbol)
	}
	// The user gives an exchange rate as the meaning of a currency.
	if rate, err := strconv.ParseFloat(currency, 64); err == nil && r.values[fCurrency] != nil {
		amount, currency = amount*rate, ""
	}
	row.Zone, row.Amount = r.word([]byte(currency)), amount
	if r.problem == nil && currency != "" {
		countValue(&r.found.currencies, currency)
	}
	if !refunds[status] || amount < 0 {
		r.emit(row)
	}
	if amount > 0 && (refunds[status] || refunded[status]) {
		if row.Amount = -amount; row.Value != game.Blank {
			row.Value = r.word([]byte(r.server.log.Text(row.Value) + " refund"))
		}
		r.emit(row)
	}
	addExtras(r, row, 0, 1)
}

// checkCurrencies refuses amounts that cannot be added up.
func (f *findings) checkCurrencies() error {
	currencies := slices.Sorted(maps.Keys(f.currencies))
	if len(currencies) < 2 {
		return nil
	}
	return fmt.Errorf("the amounts are in several currencies (%.40q), which cannot be added up; give --column amount=COLUMN if a column has them in one, "+
		"or a rate for all but one, as in --value currency:EUR=1.08, or drop a currency with --value currency:GEMS=skip", currencies)
}
