// Package webplay answers the questions that the HTML book's playground asks, in JSON.
//
// The command in the folder wasm puts it in a browser's worker. The page itself computes
// nothing: it draws controls, and shows what comes back.
package webplay

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/teach"
	"github.com/sumlab-go/sumlab/notebooks/nb/playground"
	"github.com/sumlab-go/sumlab/sumnet"
)

// maxStarts keeps a census to seconds. Its size comes from the page's address, which anyone may have written.
const maxStarts = 2000

// A question names one toy, or "controls" for what the page needs to lay the toys out.
type question struct {
	Toy     string
	Weights []float64
	Descend bool // move the weights to the end of a descent first
	Classes []string
	Starts  int
	Seed    uint64
}

type answer struct {
	Error     string    `json:"error,omitempty"`
	Sentences []string  `json:"sentences"`
	Pictures  []picture `json:"pictures"`
	Weights   []float64 `json:"weights,omitempty"` // the point that is shown
	Mistakes  []string  `json:"mistakes,omitempty"`
	Controls  *controls `json:"controls,omitempty"`
}

type picture struct {
	SVG string `json:"svg"`
	Alt string `json:"alt"`
}

type controls struct {
	Params    []string            `json:"params"`
	Presets   []playground.Preset `json:"presets"`
	Classes   []string            `json:"classes"`
	Core      []string            `json:"core"`
	Ten       []string            `json:"ten"`
	MaxStarts int                 `json:"maxStarts"`
}

// Answer returns the JSON answer to a JSON question. A mistake comes back under the key "error".
func Answer(ctx context.Context, text string) string {
	var q question
	var a answer
	var reply []byte
	err := json.Unmarshal([]byte(text), &q)
	if err == nil {
		a, err = q.answer(ctx)
	}
	if err == nil {
		reply, err = json.Marshal(a)
	}
	if err != nil {
		reply, _ = json.Marshal(answer{Error: err.Error()}) // A string can always be encoded.
	}
	return string(reply)
}

func (q question) answer(ctx context.Context) (a answer, err error) {
	var view playground.View
	switch q.Toy {
	case "controls":
		a.Controls, err = describeControls(ctx)
	case "weights":
		if a.Weights = q.Weights; q.Descend {
			a.Weights, err = playground.Descend(ctx, q.Weights)
		}
		if err == nil {
			view, err = playground.Weights(ctx, a.Weights)
		}
	case "examples":
		view, err = playground.Examples(ctx, q.Classes)
	case "census":
		if q.Starts < 1 || q.Starts > maxStarts {
			return a, fmt.Errorf("a census in the browser takes from 1 to %d starts, not %d", maxStarts, q.Starts)
		}
		view, err = playground.Census(ctx, descent.Starts{N: q.Starts, Seed: q.Seed})
	default:
		err = fmt.Errorf("there is no toy %q", q.Toy)
	}
	if err != nil {
		return a, err
	}
	a.Sentences, a.Mistakes = view.Sentences, view.Mistakes
	for _, f := range view.Figures {
		svg, err := f.SVG()
		if err != nil {
			return a, err
		}
		a.Pictures = append(a.Pictures, picture{string(svg), f.String()})
	}
	return a, nil
}

func describeControls(ctx context.Context) (*controls, error) {
	presets, err := playground.Presets(ctx)
	if err != nil {
		return nil, err
	}
	all, err := sumnet.AllClasses(3)
	if err != nil {
		return nil, err
	}
	core, err := teach.Core(3)
	if err != nil {
		return nil, err
	}
	ten, err := teach.AtBound(3)
	if err != nil {
		return nil, err
	}
	return &controls{
		Params: sumnet.Figure1().Params(), Presets: presets, MaxStarts: maxStarts,
		Classes: teach.Classes(all), Core: teach.Classes(core), Ten: teach.Classes(ten),
	}, nil
}
