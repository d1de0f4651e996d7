package claims_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sumlab-go/sumlab/analysis/claims"
)

func ExampleJudge() {
	results, err := claims.Judge(context.Background(), 1, "nine-classes", "synapses")
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range results {
		fmt.Println(r.ID, r.Verdict, r.Strength)
	}
	// Output:
	// nine-classes holds computed
	// synapses holds-with-correction computed
}
