package trees

import "unsafe"

// histogram sums the pairs of a node's rows by their bin in one column.
type histogram [256]pair

// blockColumns is how many columns one pass over a node's rows serves.
const blockColumns = 4

// accumulate adds each row's pair to the histograms of up to blockColumns columns.
func (d *Dataset) accumulate(into []histogram, columns []int, rows []int32, pairs []pair) {
	if len(columns) == blockColumns {
		c := d.columns
		addFour((*[4]histogram)(into), &c[columns[0]][0], &c[columns[1]][0], &c[columns[2]][0], &c[columns[3]][0], rows, pairs)
		return
	}
	for i, c := range columns {
		addOne(&into[i], d.columns[c], rows, pairs)
	}
}

func addOne(h *histogram, bins []uint8, rows []int32, pairs []pair) {
	pairs = pairs[:len(rows)]
	for i, row := range rows {
		h[bins[row]] += pairs[i]
	}
}

// addFour is where training spends its time. It checks no bounds: Task.complete has checked the rows.
func addFour(h *[4]histogram, a, b, c, d *uint8, rows []int32, pairs []pair) {
	pairs = pairs[:len(rows)]
	for i, row := range rows {
		p := pairs[i]
		h[0][binAt(a, row)] += p
		h[1][binAt(b, row)] += p
		h[2][binAt(c, row)] += p
		h[3][binAt(d, row)] += p
	}
}

func binAt(column *uint8, row int32) uint8 {
	return *(*uint8)(unsafe.Add(unsafe.Pointer(column), row))
}

func (h *histogram) subtract(part *histogram, bins int) {
	for b, p := range part[:bins] {
		h[b] -= p
	}
}
