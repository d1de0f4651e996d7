package playground

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

func TestPresetsAreOfTheirKinds(t *testing.T) {
	presets, err := Presets(t.Context())
	if err != nil || len(presets) == 0 {
		t.Fatal(err)
	}
	for _, preset := range presets {
		view, err := Weights(t.Context(), preset.Weights)
		if err != nil {
			t.Fatal(err)
		}
		want := "Kind: " + strings.ReplaceAll(string(preset.Kind), "-", " ") + "."
		if !strings.HasPrefix(view.Sentences[1], want) {
			t.Errorf("the preset %s shows %q", preset.Kind, view.Sentences)
		}
		for _, f := range view.Figures {
			if f.Err() != nil {
				t.Errorf("%s: %v", preset.Kind, f.Err())
			}
		}
	}
}

func ExampleExamples() {
	view, err := Examples(context.Background(), strings.Fields("111 112 120 200 212 021 222 002"))
	fmt.Println(view.Sentences, err)
	// Output: [These 8 examples teach: every network that gets them right can add.] <nil>
}
