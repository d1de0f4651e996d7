package nb

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/sumlab-go/sumlab/notebooks/nb/internal/memo"
)

// Cache returns the result of compute, and keeps it on disk for later cells and later days:
//
//	func census(seed uint64) landscape.Census {
//		return nb.Cache(func() landscape.Census { … seed … }, seed)
//	}
//
// List after the function each variable that it uses from outside; the cell fails
// with the variable's name if one is missing. Constants and functions need no
// listing, and neither does a package-level energy, surface or network on bits
// that is never assigned to. A listed value must be data, a declared function, or an energy
// with no Activation or Loss of your own; build a closure or any other surface inside compute.
//
// The result is computed again when anything it depends on changes: the value of
// a listed variable, the code of compute or of any declaration that it reaches,
// the source and embedded files of a package that it uses, a module's version, or Go's.
// It comes back bit for bit. What compute shows or prints is not repeated.
// Outside a notebook nothing is kept.
//
// Where a kept result might be stale, Cache computes it every time and says why. That
// is so if compute changes a listed variable, as drawing from a random generator does,
// or if it may depend on a file, the clock or unseeded randomness.
//
// Cache also computes every time if compute has a literal such as other.Type{N: 1}, of a type from outside sumlab,
// while an unlisted variable is called N. The usual calls that read files or the environment, such as os.ReadFile,
// are refused outright.
//
// Interrupted work is never kept. Nor is a result that holds a function, a channel, or a struct inside an interface,
// such as an error. Slices that overlapped come back separate.
func Cache[T any](compute func() T, variables ...any) T {
	if compute == nil {
		Try(errors.New("nb.Cache needs a function"))
	}
	dir := os.Getenv(protocol.GONB_TMP_DIR_ENV)
	if dir == "" {
		return compute()
	}
	caller, file, line, _ := runtime.Caller(1)
	if !strings.HasPrefix(runtime.FuncForPC(caller).Name(), "main.") {
		return compute()
	}
	key, err := memo.Key[T](filepath.Join(dir, filepath.Base(file)), line, variables)
	if errors.As(err, new(memo.Misuse)) {
		Try(fmt.Errorf("nb.Cache: %w", err))
	}
	var store memo.Store
	if err == nil {
		store, err = resultStore()
	}
	var result T
	if err == nil && store.Load(key, &result) {
		return result
	}
	before := memo.Fingerprint(variables)
	result = compute()
	Try(Context().Err()) // interrupted work may be incomplete
	if err == nil && memo.Fingerprint(variables) != before {
		err = errors.New("the function changes a listed variable: make it, or a copy of it, inside the function")
	}
	if err == nil {
		err = store.Save(key, &result)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "nb.Cache: this result is not kept:", err)
	}
	return result
}

func resultStore() (memo.Store, error) {
	if dir := os.Getenv("SUMLAB_RESULTS"); dir != "" {
		return memo.Store(dir), nil
	}
	if home := os.Getenv("SUMLAB_HOME"); home != "" {
		return memo.Store(filepath.Join(home, "results")), nil
	}
	cache, err := os.UserCacheDir()
	return memo.Store(filepath.Join(cache, "sumlab", "results")), err
}
