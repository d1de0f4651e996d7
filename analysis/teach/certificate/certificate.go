package certificate

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"

	"github.com/sumlab-go/sumlab/analysis/internal/jsonfile"
	"github.com/sumlab-go/sumlab/internal/atomicfile"
	"github.com/sumlab-go/sumlab/sumnet"
)

// What every certificate of this package says of itself.
const (
	Kind   = "teaching-set"
	Format = 1
)

const maxFileSize = 256 << 20

// ErrOtherKind is the error of [Load] for a file that does not say that it is a certificate of a teaching set.
var ErrOtherKind = errors.New("not the certificate of a teaching set")

// A Certificate says that some examples teach, and holds the proof. It proves nothing until
// [Certificate.Verify] has accepted it.
type Certificate struct {
	Kind   string `json:"kind"`
	Format int    `json:"format"`

	Network *sumnet.Network `json:"network"`
	// Answers has the task's answer to the numbers A and B at the place A + B·2^N. None means A + B.
	Answers  []int          `json:"answers,omitempty"`
	Fixed    map[string]int `json:"fixed,omitempty"`    // parameters that are not learnt
	Positive []string       `json:"positive,omitempty"` // parameters that are above zero
	Examples [][2]int       `json:"examples"`

	// Solution has a value for each parameter, and is right on the examples. It shows that the claim is not an empty one.
	Solution []Fraction `json:"solution"`
	// ProbeLemma says that the proof covers only the probes of the tied adder.
	ProbeLemma bool       `json:"probe_lemma,omitempty"`
	Variables  []Variable `json:"variables"`
	Steps      []Step     `json:"steps"`
}

// A Fraction is a numerator and a denominator above zero.
type Fraction [2]int64

func (f Fraction) rat() *big.Rat { return big.NewRat(f[0], f[1]) }

// A Variable names a statement about the weights, and asserts nothing. If it has a Unit, the statement is that this
// unit is on for the Input. Otherwise it is that Constant + Σ Form[p]·p > 0, where p runs over parameters.
type Variable struct {
	Unit     string           `json:"unit,omitempty"`
	Input    [2]int           `json:"input,omitzero"`
	Form     map[string]int64 `json:"form,omitempty"`
	Constant int64            `json:"constant,omitempty"`
}

// A Step says that at least one literal of a clause is true. The literal k is the k-th variable,
// counted from 1, and −k is its negation.
type Step struct {
	Clause []int `json:"clause"`
	// Farkas has a multiplier for each literal. With them the negations of the literals add up to a contradiction.
	// If there are none, the clause follows by unit propagation.
	Farkas []int64 `json:"farkas,omitempty"`
}

// Save writes the certificate as JSON. The file appears whole or not at all.
func (c *Certificate) Save(path string) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if len(data) >= maxFileSize {
		return fmt.Errorf("the certificate would take %d MiB, and the limit is %d", len(data)>>20, maxFileSize>>20)
	}
	return atomicfile.WriteText(path, ".json", append(data, '\n'))
}

// Load reads a certificate. It does not check it: call [Certificate.Verify].
func Load(path string) (*Certificate, error) {
	file, err := jsonfile.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	var head struct {
		Kind   string
		Format int
	}
	if err := file.Decode(&head); err != nil {
		return nil, fmt.Errorf("%s is %w: %w", path, ErrOtherKind, err)
	}
	if head.Kind != Kind {
		return nil, fmt.Errorf("%s is %w", path, ErrOtherKind)
	}
	if head.Format != Format {
		return nil, fmt.Errorf("%s has the format %d, and this version of sumlab reads %d", path, head.Format, Format)
	}
	c := new(Certificate)
	if err := file.DecodeStrictly(c); err != nil { // a field that nobody checks must not ride along with a proof
		return nil, fmt.Errorf("%s is not a certificate: %w", path, err)
	}
	return c, nil
}
