package interval_test

import (
	"fmt"
	"log"
	"math/big"

	"github.com/sumlab-go/sumlab/analysis/proof/interval"
)

func Example() {
	tenth := interval.Rational(big.NewRat(1, 10))
	fmt.Println(tenth.Exp().Text(12))
	// Output: [1.10517091807, 1.10517091808]
}

// The square root of 2 exists, and there is only one near 1.4.
func ExampleKrawczyk() {
	box := interval.Around([]float64{1.4}, 0.1)
	c, two := interval.Point(box[0].Mid()), interval.Point(2)
	image, err := interval.Krawczyk(box, []interval.Interval{c.Square().Sub(two)}, interval.Matrix{{two.Mul(box[0])}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(box.Surrounds(image), image[0].Text(4))
	// Output: true [1.407, 1.422]
}
