package proof

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/sumlab-go/sumlab/sumnet"
)

// ErrWithheld is the error of verifying a certificate whose file left the formula out. See [Certificate.WithData].
var ErrWithheld = errors.New("the certificate holds only a fingerprint of its energy, which may contain data")

// mayHoldData reports whether the constants in a surface's formula may be someone's data. Nothing tells a measurement
// from a coefficient, so only a network on bits is known to hold none.
func (o *objective) mayHoldData() bool {
	e, ok := sumnet.As[*sumnet.Energy](o.surface)
	return !ok || e.Recipe().Fingerprint != ""
}

// withhold makes c a certificate that keeps its formula in memory alone.
func (o *objective) withhold(c *Certificate) {
	c.Format, c.Fingerprint, c.withheld = withheldFormat, o.fingerprint(), o.energy.Lines()
	if e, ok := sumnet.As[*sumnet.Energy](o.surface); ok {
		c.Recipe = new(e.Recipe())
	}
}

// matches reports whether a certificate without its formula is about this objective.
func (o *objective) matches(c *Certificate) bool {
	if c.Fingerprint == o.fingerprint() {
		return true
	}
	// Another version of sumlab may write the same energy as another formula, but it has the same recipe.
	e, ok := sumnet.As[*sumnet.Energy](o.surface)
	if !ok || c.Recipe == nil || c.Recipe.OwnActivation || c.Recipe.OwnLoss {
		return false
	}
	ours, err := json.Marshal(e.Recipe())
	theirs, theirErr := json.Marshal(c.Recipe)
	return err == nil && theirErr == nil && bytes.Equal(ours, theirs)
}

// WithData returns the certificate with the formula of the surface in it, after checking that it is about that surface.
// The result can be verified on its own, and whoever gets its file gets the data that the formula holds.
func (c *Certificate) WithData(surface sumnet.Surface) (*Certificate, error) {
	same, err := c.About(surface)
	if err != nil {
		return nil, err
	}
	if !same {
		return nil, errors.New("the certificate is about another energy: its formula, parameters or data differ")
	}
	whole := *c
	if c.Format == withheldFormat {
		o, err := objectiveOf(surface)
		if err != nil {
			return nil, err
		}
		whole.Format, whole.Formula, whole.Box = formulaFormat, o.energy.Lines(), slices.Clone(c.Box)
		whole.Fingerprint, whole.Recipe, whole.withheld = "", nil, nil
	}
	return &whole, nil
}
