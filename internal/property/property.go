package property

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// fixSeed sets rapid's seed, unless one was chosen. Rapid takes it only as a flag, in which 0 asks for a random one.
var fixSeed = sync.OnceValue(func() error {
	seed := flag.Lookup("rapid.seed").Value
	if seed.String() != "0" {
		return nil
	}
	return seed.Set("1")
})

// Check is [rapid.Check], from a fixed seed.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if err := fixSeed(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, holds)
}
