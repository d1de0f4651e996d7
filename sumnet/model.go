package sumnet

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// modelFormat is the version of a saved [Model]. It rises whenever an older reader would misread a file.
const modelFormat = 1

// A Model is a fit as one value: a network, with the scales and labels of its training set, and its weights.
// It takes and gives natural units, and holds no row of the data. [Energy.Model] makes one.
type Model struct {
	Network *Network  `json:"network"`
	Weights []float64 `json:"weights"`
}

// Model returns the energy's network at the given weights.
func (e *Energy) Model(weights []float64) Model { return Model{e.network, slices.Clone(weights)} }

func (m Model) check() error {
	if m.Network == nil {
		return errors.New("the model has no network")
	}
	_, err := m.Network.settled()
	return errors.Join(err, checkPoint(m.Network.params, m.Weights))
}

// Predict returns the answer of each output to one value for each of [Network.Inputs].
func (m Model) Predict(inputs ...float64) ([]float64, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	return m.Network.Predict(m.Weights, inputs)
}

// RMSError returns the root mean square error of each output on the data, whose columns are matched by name.
func (m Model) RMSError(data Dataset) ([]float64, error) {
	if err := errors.Join(m.check(), data.check()); err != nil {
		return nil, err
	}
	table, err := data.arrangedFor(m.Network.described())
	if err != nil {
		return nil, err
	}
	errs := make([]float64, len(table.Targets[0]))
	for i, row := range table.Inputs {
		answers, err := m.Network.Predict(m.Weights, row)
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
		for k, answer := range answers {
			errs[k] = math.Hypot(errs[k], answer-table.Targets[i][k])
		}
	}
	floats.Scale(1/math.Sqrt(float64(len(table.Inputs))), errs)
	return errs, nil
}

// Accuracy returns [Energy.Accuracy] on the data, whose columns are matched by name.
func (m Model) Accuracy(data Dataset) (float64, error) {
	if err := m.check(); err != nil {
		return 0, err
	}
	e, err := NewEnergy(m.Network.described(), data)
	if err != nil {
		return 0, err
	}
	return e.Accuracy(m.Weights)
}

// savedModel is a model as its file holds it.
type savedModel struct {
	Format int `json:"model_format"`
	Model
}

// Save writes the model as JSON. The file appears whole or not at all.
func (m Model) Save(path string) error {
	if err := m.check(); err != nil {
		return err
	}
	data, err := json.MarshalIndent(savedModel{modelFormat, m}, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.WriteText(path, ".json", append(data, '\n'))
}

// LoadModel reads a saved model back, bit for bit. An [Activation] is a Go function, which no file can hold,
// so if the model had one, pass it again. No other option applies.
func LoadModel(path string, options ...Option) (Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return Model{}, err
	}
	defer func() { _ = file.Close() }() // It is only read.
	text, err := readText(file)
	var saved savedModel
	if err == nil {
		err = json.Unmarshal([]byte(text), &saved)
	}
	switch {
	case saved.Format > modelFormat:
		return Model{}, fmt.Errorf("%s has format %d, from a newer sumlab; this one reads up to format %d",
			path, saved.Format, modelFormat)
	case err != nil:
		return Model{}, fmt.Errorf("%s is damaged or is not a saved model: %w", path, err)
	case saved.Format < 1 || saved.Network == nil:
		return Model{}, fmt.Errorf("%s is not a saved model", path)
	}
	e := &Energy{definition: definition{network: saved.Network}}
	own := saved.Network.ownActivation
	if err := e.applyAll(options); err != nil {
		return Model{}, err
	}
	if len(options) > 1 || len(options) == 1 && !own {
		return Model{}, errors.New("a model takes no option but the Activation that it was fitted with")
	}
	if err := saved.check(); err != nil {
		return Model{}, fmt.Errorf("%s: %w", path, err)
	}
	return saved.Model, nil
}
