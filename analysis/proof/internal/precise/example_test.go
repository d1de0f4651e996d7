package precise_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/proof/internal/precise"
)

func ExampleExp() {
	fmt.Println(precise.Exp(precise.Float(1)).Text('f', 40))
	// Output: 2.7182818284590452353602874713526624977572
}
