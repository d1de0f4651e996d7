package memo

import (
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/sumlab-go/sumlab/internal/property"
)

var someKey = strings.Repeat("ab", 32)

func roundTrip[T any](t interface{ Fatal(...any) }, store Store, value T) (back T) {
	if err := store.Save(someKey, &value); err != nil {
		t.Fatal(err)
	}
	if !store.Load(someKey, &back) {
		t.Fatal("the entry is missing")
	}
	return back
}

func TestAnyDataComesBack(t *testing.T) {
	type data struct {
		Name   string
		Rows   [][]int16
		ByName map[string]*[2]uint64
		Flags  map[int8]bool
	}
	store := Store(t.TempDir())
	property.Check(t, func(t *rapid.T) {
		value := rapid.Make[data]().Draw(t, "value")
		if back := roundTrip(t, store, value); !reflect.DeepEqual(back, value) {
			t.Fatalf("got %+v", back)
		}
	})
}

func TestAwkwardDataComesBack(t *testing.T) {
	type ring struct {
		floats      []float64
		empty, none []int
		matrix      *mat.Dense
		boxed       any
		next        *ring
	}
	value := &ring{
		floats: []float64{math.Copysign(0, -1), math.Inf(1), math.Float64frombits(0x7ff8000000000abc), 5e-324},
		empty:  []int{}, matrix: mat.NewDense(1, 2, []float64{1, 2}), boxed: []any{1, "a", nil},
	}
	value.next = value
	back := roundTrip(t, Store(t.TempDir()), value)
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	if !slices.EqualFunc(back.floats, value.floats, sameBits) || back.empty == nil || back.none != nil ||
		back.next != back || !mat.Equal(back.matrix, value.matrix) || !reflect.DeepEqual(back.boxed, value.boxed) {
		t.Errorf("got %+v", back)
	}
}

func TestOnlyDataIsKept(t *testing.T) {
	for _, value := range []any{&struct{ f func() }{func() {}}, &struct{ err error }{errors.New("no")}} {
		if Store(t.TempDir()).Save(someKey, value) == nil {
			t.Errorf("%T was kept", value)
		}
	}
}

func TestDamagedEntriesAreMisses(t *testing.T) {
	store := Store(t.TempDir())
	roundTrip(t, store, []float64{1, 2, 3})
	if store.Load(someKey, new([]int64)) {
		t.Error("an entry was read as another type")
	}
	whole, err := os.ReadFile(store.path(someKey))
	if err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(store.path(someKey), damaged, 0o600); err != nil || store.Load(someKey, new([]float64)) {
				t.Fatalf("damage at byte %d went unnoticed (%v)", i, err)
			}
		}
	}
}

func TestReadersNeverSeeHalfAnEntry(t *testing.T) {
	store := Store(t.TempDir())
	roundTrip(t, store, slices.Repeat([]int{0}, 5000))
	var wg sync.WaitGroup
	for writer := range 4 {
		wg.Go(func() {
			for range 10 {
				value, back := slices.Repeat([]int{writer}, 5000), []int(nil)
				if err := store.Save(someKey, &value); err != nil || !store.Load(someKey, &back) || len(slices.Compact(back)) != 1 {
					t.Errorf("writer %d met a broken entry (%v)", writer, err)
				}
			}
		})
	}
	wg.Wait()
}

func TestOnlyOldEntriesArePruned(t *testing.T) {
	store := Store(t.TempDir())
	old, notOurs := store.path(strings.Repeat("cd", 32)), store.path("notes")
	for _, path := range []string{old, notOurs} {
		longAgo := time.Now().Add(-2 * lifetime)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, longAgo)); err != nil {
			t.Fatal(err)
		}
	}
	roundTrip(t, store, 1)
	_, oldErr := os.Stat(old)
	if _, err := os.Stat(notOurs); err != nil || oldErr == nil {
		t.Errorf("the old entry: %v; another file: %v", oldErr, err)
	}
}
