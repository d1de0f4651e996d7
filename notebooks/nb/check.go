package nb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Must returns the value, or fails the cell with the error.
func Must[T any](value T, err error) T {
	Try(err)
	return value
}

// Try fails the cell if there is an error. It is [Must] for calls that return nothing else.
func Try(err error) {
	switch {
	case errors.Is(err, context.Canceled):
		fail("Interrupted.")
	case err != nil:
		fail("Error: " + strings.ReplaceAll(err.Error(), "\n", "; ") + rememberedAdvice())
	}
}

// Check prints the claim with a tick if it holds, and fails the cell if not.
// The claim is formatted as by [Say]. For a statement that
// a reader's change of a parameter may make false, use [Claim].
func Check(holds bool, claim string, args ...any) {
	claim = sprintf(claim, args)
	if !holds {
		fail("✗ This does not hold: " + claim)
	}
	Claim(claim, true, "")
}

func fail(message string) {
	bar.clear()
	closePanel()
	fmt.Fprintln(os.Stderr, message)
	os.Exit(1)
}
