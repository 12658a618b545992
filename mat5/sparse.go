package mat5

// A sparse array lists its values column by column. Column j has those from
// starts[j] up to starts[j+1], and value k lies in row rows[k].

// addSparse adds each value of a sparse array to dense[row·rowStep + column·colStep],
// if dense is that long. So values listed for the same place add up, as in SciPy.
func (a *Array) addSparse(dense []float64, rowStep, colStep int) {
	rows, starts, values := &a.parts[0], &a.parts[1], a.values()
	for j := range a.Dims[1] {
		for k := int(starts.at(j)); k < int(starts.at(j+1)); k++ {
			if i := int64(rows.at(k))*int64(rowStep) + int64(j)*int64(colStep); i < int64(len(dense)) {
				dense[i] += values.at(k)
			}
		}
	}
}

// sparse reads the elements that follow the name of a sparse array.
func (d *decoder) sparse(a *Array) {
	part := func(kind dataType, size int64) numbers {
		d.count(size/int64(max(kind.width(), 1)), 0)
		return d.numbers(kind, size)
	}
	rows, starts, used := part(d.tag()), part(d.tag()), 0
	if d.pass == everything {
		used = d.checkIndices(a, &rows, &starts)
	}
	a.parts = append(a.parts, rows, starts)
	for range a.valueParts() {
		kind, size := d.tag()
		if a.Class == Logical && (size == int64(used) || size == int64(rows.len)) {
			kind = miUINT8 // MATLAB writes these bytes under the tag of doubles
		}
		values := part(kind, size)
		if values.len < used {
			d.damaged("a sparse array has %d values for %d places", values.len, used)
		}
		values.len = used
		a.parts = append(a.parts, values)
	}
}

// checkIndices makes sure that every value lies inside a, and returns how many
// there are. The lists in the file may be longer than that.
func (d *decoder) checkIndices(a *Array, rows, starts *numbers) int {
	if len(a.Dims) != 2 || starts.len <= a.Dims[1] || starts.at(0) != 0 {
		d.damaged("a sparse array's column starts do not fit %s", a.Shape())
	}
	used := 0
	for j := range a.Dims[1] + 1 {
		start := starts.at(j)
		if !(float64(used) <= start && start <= float64(rows.len)) {
			d.damaged("a sparse array's column starts are out of order")
		}
		used = int(start)
	}
	for k := range used {
		if row := rows.at(k); !(0 <= row && row < float64(a.Dims[0])) {
			d.damaged("a sparse %s array has a value in row %.0f", a.Shape(), row+1)
		}
	}
	return used
}
