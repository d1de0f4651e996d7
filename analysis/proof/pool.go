package proof

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/jet"
	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

// When some weights are zero, the network cannot tell certain terms apart. A pooling divides the terms into such
// sets, which are called pools.
type pooling struct {
	model *model
	zero  []int
	pools []pool
	level *big.Rat // the energy where every pool is answered with its mean
}

// A pool is a set of terms on which the network computes exactly the same things.
type pool struct {
	terms []term
	mean  *big.Rat // of the targets
}

// pool groups the terms by what the synapses that are not zero see of them, and
// proves that the gradient vanishes wherever each pool is answered with its mean.
//
// Within a pool every unit has one activity. So the derivative of the output by
// any parameter is a constant, plus constants times the inputs of the zero
// synapses. The residuals sum to zero by the choice of the mean; it remains to
// check that they still do when multiplied by the input of each zero synapse.
func (m *model) pool(zero []int) (*pooling, error) {
	if m.decay.Sign() != 0 {
		return nil, notProved("the argument for flat minima does not cover weight decay")
	}
	if len(zero) == 0 {
		return nil, notProved("the argument for flat minima needs a weight from the inputs that is zero")
	}
	p := &pooling{model: m, zero: zero, level: new(big.Rat)}
	index := map[string]int{}
	for _, t := range m.terms {
		seen := []int{t.unit}
		for _, s := range m.synapses {
			if !slices.Contains(zero, s.weight) {
				seen = append(seen, s.input(t))
			}
		}
		key := fmt.Sprint(seen)
		if _, ok := index[key]; !ok {
			index[key] = len(p.pools)
			p.pools = append(p.pools, pool{})
		}
		p.pools[index[key]].terms = append(p.pools[index[key]].terms, t)
	}
	for i := range p.pools {
		group := &p.pools[i]
		group.mean = group.sum(func(t term) *big.Rat { return t.target })
		group.mean.Quo(group.mean, group.sum(func(term) *big.Rat { return big.NewRat(1, 1) }))
		residual := func(t term) *big.Rat { return new(big.Rat).Sub(group.mean, t.target) }
		for _, s := range m.synapses {
			if !slices.Contains(zero, s.weight) {
				continue
			}
			moment := group.sum(func(t term) *big.Rat {
				return new(big.Rat).Mul(residual(t), big.NewRat(int64(s.input(t)), 1))
			})
			if moment.Sign() != 0 {
				return nil, notProved("the pooled examples are not balanced, so the derivative by %s need not vanish",
					m.params[s.weight])
			}
		}
		p.level.Add(p.level, group.sum(func(t term) *big.Rat { return new(big.Rat).Mul(residual(t), residual(t)) }))
	}
	return p, nil
}

// sum adds f over the pool, each term as often as it counts.
func (p *pool) sum(f func(term) *big.Rat) *big.Rat {
	total := new(big.Rat)
	for _, t := range p.terms {
		total.Add(total, new(big.Rat).Mul(f(t), t.count))
	}
	return total
}

// equations encloses each pool's output less its mean, and the derivatives by the
// chosen parameters, over a box in which the zero weights are zero.
func (p *pooling) equations(box interval.Box, by []int) (values []interval.Interval, jacobian interval.Matrix) {
	weights := jet.Constants(box)
	put(weights, by, jet.Variables(pick(box, by), 1))
	for _, group := range p.pools {
		t := group.terms[0]
		output := p.model.activities(weights, t.example)[t.unit]
		values = append(values, output.Value.Sub(interval.Rational(group.mean)))
		jacobian = append(jacobian, output.Gradient(len(by)))
	}
	return values, jacobian
}
