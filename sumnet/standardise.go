package sumnet

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A scale relates a value in natural units to the number that a network works with: value = Mean + Deviation·z.
// A column that never varies has a Deviation of 0. Nothing can be learnt from it, so its z is always 0.
type scale struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
}

var unitScale = scale{Deviation: 1}

func (s scale) scaled(value float64) float64 {
	if s.Deviation == 0 {
		return 0
	}
	return (value - s.Mean) / s.Deviation
}

func (s scale) natural(z float64) float64 { return s.Mean + float64(s.Deviation*z) }

// roundingNoise is the relative spread that a few dozen roundings can give to copies of one number.
const roundingNoise = 64 * 0x1p-53

// scaleOf returns the mean and the standard deviation of the values.
func scaleOf(values []float64) scale {
	largest := floats.Norm(values, math.Inf(1))
	if floats.Max(values)-floats.Min(values) <= roundingNoise*largest {
		return scale{Mean: values[0]}
	}
	// The squares of very large or very small values would overflow or vanish. Dividing by a power of two
	// brings the largest near 1, and rounds nothing.
	_, exponent := math.Frexp(largest)
	reduced := make([]float64, len(values))
	for i, v := range values {
		reduced[i] = math.Ldexp(v, -exponent)
	}
	mean, deviation := stat.PopMeanStdDev(reduced, nil)
	return scale{math.Ldexp(mean, exponent), math.Ldexp(deviation, exponent)}
}

// A standardisation is what [Dataset.Standardised] did to one column.
type standardisation struct {
	scale
	original map[float64]float64 // undoes it exactly, so that a label of 1 does not come back as 0.9999999999999999
}

// Standardised returns the data with each of the named columns shifted and scaled to a mean of 0 and a standard
// deviation of 1. With no names it takes every column. One that varies by no more than rounding becomes 0.
//
// The result remembers the means and deviations, and hands them on to the network of its energy. So predictions
// and errors are still in natural units. Only the weights and the energy are on the new scale.
func (d Dataset) Standardised(columns ...string) (Dataset, error) {
	if err := d.check(); err != nil {
		return Dataset{}, err
	}
	names := slices.Concat(d.InputNames, d.TargetNames)
	if len(columns) == 0 {
		if columns = names; len(d.InputNames) == 0 || len(d.TargetNames) == 0 {
			return Dataset{}, errors.New("the data need InputNames and TargetNames to be standardised")
		}
	}
	for _, name := range columns {
		if !slices.Contains(names, name) {
			return Dataset{}, fmt.Errorf("the data have no column %q, only %q", name, names)
		}
	}
	columns = slices.AppendSeq(slices.Clone(columns), maps.Keys(d.standardised))
	d = d.natural()
	d.standardised = map[string]standardisation{}
	d.eachColumn(func(name string, rows [][]float64, k int) {
		if !slices.Contains(columns, name) {
			return
		}
		s, seen := d.standardised[name] // A column may be both an input and a target.
		if !seen {
			s = standardisation{scaleOf(columnOf(rows, k)), map[float64]float64{}}
			d.standardised[name] = s
		}
		for _, row := range rows {
			z := s.scaled(row[k])
			s.original[z], row[k] = row[k], z
		}
	})
	return d, d.check()
}

// natural returns a copy of the data in which [Dataset.Standardised] is undone.
func (d Dataset) natural() Dataset {
	d = d.clone()
	d.eachColumn(func(name string, rows [][]float64, k int) {
		s, ok := d.standardised[name]
		if !ok {
			return
		}
		for _, row := range rows {
			value, known := s.original[row[k]]
			if !known {
				value = s.natural(row[k])
			}
			row[k] = value
		}
	})
	d.standardised = nil
	return d
}

func (d Dataset) eachColumn(visit func(name string, rows [][]float64, k int)) {
	for k, name := range d.InputNames {
		visit(name, d.Inputs, k)
	}
	for k, name := range d.TargetNames {
		visit(name, d.Targets, k)
	}
}
