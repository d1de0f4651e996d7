package figure_test

import (
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/figure"
	"github.com/sumlab-go/sumlab/sumnet"
)

func TestClassesNamesWhatItMarks(t *testing.T) {
	six := figure.ClassGroup{Name: "chosen", Examples: []sumnet.Example{{Bits: 3, A: 2, B: 6}}, Colour: figure.Solution}
	f := figure.Classes("A set", 3, six, figure.ClassGroup{Name: "again", Examples: six.Examples})
	if _, err := f.PNG(); err != nil || !strings.Contains(f.String(), "27 classes. chosen: 120. again: none.") {
		t.Errorf("%v: %v", f, err)
	}
	for _, bad := range []*figure.Figure{figure.Classes("", 0), figure.Classes("", 6), figure.Classes("", 2, six)} {
		if bad.Err() == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}
