package descent_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
)

func TestEveryOptimiserComesBackFromItsRecipe(t *testing.T) {
	for _, o := range append(descent.Optimisers(adder(1)), descent.Momentum{Rate: 0.1, Inertia: 1.0 / 3},
		descent.GradientFlow{Until: 1e21}, descent.VariableProjection{WarmUp: 50, Refit: []string{"a", "b"}}) {
		recipe, ok := descent.RecipeOf(o)
		var read descent.Recipe
		if err := json.Unmarshal(must(json.Marshal(recipe)), &read); err != nil || !ok || !reflect.DeepEqual(read, recipe) {
			t.Fatalf("the recipe %#v is read as %#v: %v", recipe, read, err)
		}
		if back := must(read.Optimiser()); !reflect.DeepEqual(back, o) {
			t.Errorf("%#v comes back as %#v", o, back)
		}
	}
	if recipe, ok := descent.RecipeOf(careless(nil)); ok || recipe.Name != "careless" {
		t.Errorf("an optimiser of one's own has the recipe %v", recipe)
	}
}

func TestMistakesInARecipe(t *testing.T) {
	if o := must(descent.Recipe{Name: "Levenberg–Marquardt"}.Optimiser()); o != (descent.LevenbergMarquardt{}) {
		t.Errorf("a name as the book prints it gives %#v", o)
	}
	for want, recipe := range map[string]descent.Recipe{
		"choose from adam":   {Name: "sgd"},
		"rate (float64)":     {Name: "adam", Settings: map[string]any{"inertia": 0.5}},
		"warmup (int)":       {Name: "variable-projection", Settings: map[string]any{"warmup": 0.5}},
		"cannot take x = 2;": {Name: "momentum", Settings: map[string]any{"rate": 0.1, "x": 2}},
		"a number above 0":   {Name: "momentum", Settings: map[string]any{"Inertia": 0}},
	} {
		if _, err := recipe.Optimiser(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
