package descent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A Recipe is a built-in optimiser as plain data, for a file or a command line.
type Recipe struct {
	// Name is one of gradient-descent, momentum, online, adam, conjugate-gradient, bfgs, levenberg-marquardt,
	// newton, annealing, basin-hopping, variable-projection and gradient-flow.
	Name string `json:"name"`

	// Settings hold those fields of the optimiser that are not left at their defaults, such as "rate".
	Settings map[string]any `json:"settings,omitempty"`
}

var builtIn = map[string]Optimiser{
	"gradient-descent": GradientDescent{}, "momentum": Momentum{}, "online": Online{}, "adam": Adam{},
	"conjugate-gradient": ConjugateGradient{}, "bfgs": BFGS{},
	"levenberg-marquardt": LevenbergMarquardt{}, "newton": Newton{},
	"annealing": Annealing{}, "basin-hopping": BasinHopping{},
	"variable-projection": VariableProjection{}, "gradient-flow": GradientFlow{},
}

// RecipeOf describes an optimiser. For one of your own it returns just the name, and false.
func RecipeOf(o Optimiser) (Recipe, bool) {
	if o == nil {
		return Recipe{}, false
	}
	for name, known := range builtIn {
		if reflect.TypeOf(known) != reflect.TypeOf(o) {
			continue
		}
		r := Recipe{Name: name}
		for field, value := range reflect.ValueOf(o).Fields() {
			if value.IsZero() {
				continue
			}
			if r.Settings == nil {
				r.Settings = map[string]any{}
			}
			r.Settings[strings.ToLower(field.Name)] = value.Interface()
		}
		// A trip through JSON gives the settings the types that they will have when read from a file.
		return r, viaJSON(r.Settings, &r.Settings) == nil
	}
	return Recipe{Name: o.Name()}, false
}

// Optimiser returns the optimiser that the recipe describes. The letter case of names does not matter.
func (r Recipe) Optimiser() (Optimiser, error) {
	known, ok := builtIn[strings.ToLower(strings.NewReplacer(" ", "-", "_", "-", "–", "-").Replace(r.Name))]
	if !ok {
		names := strings.Join(slices.Sorted(maps.Keys(builtIn)), ", ")
		return nil, fmt.Errorf("there is no built-in optimiser %q; choose from %s", r.Name, names)
	}
	o := reflect.New(reflect.TypeOf(known))
	for _, key := range slices.Sorted(maps.Keys(r.Settings)) {
		value := r.Settings[key]
		if err := viaJSON(map[string]any{key: value}, o.Interface()); err != nil {
			return nil, fmt.Errorf("%s cannot take %s = %v; its settings are: %s", known.Name(), key, value, fieldsOf(known))
		}
		// In the optimiser's field a 0 would quietly stand for the default: an inertia of 0 would be 0.9.
		field := o.Elem().FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, key) })
		if field.CanFloat() && field.IsZero() {
			return nil, fmt.Errorf("%s cannot take %s = %v; give a number above 0, or leave it out for the default",
				known.Name(), key, value)
		}
	}
	return o.Elem().Interface().(Optimiser), nil
}

// fieldsOf lists an optimiser's settings and their types, for an error message.
func fieldsOf(o Optimiser) string {
	var fields []string
	for field := range reflect.TypeOf(o).Fields() {
		fields = append(fields, fmt.Sprintf("%s (%s)", strings.ToLower(field.Name), field.Type))
	}
	return cmp.Or(strings.Join(fields, ", "), "none")
}

// viaJSON copies one value into another, and refuses any key for which there is no field.
func viaJSON(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(to)
}
