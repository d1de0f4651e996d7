package atomicfile

import (
	"os"
	"testing"
)

func TestANameMayNotPromiseAnotherFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, fits := range map[string]bool{
		"a.json": true, "b.JSON": true, "c": true, "delta_0.1": true, "d.txt": true, "e.csv.json": true,
		"f.csv": false, "g.xlsx": false, "h.json.gz": false, "i.h5": false,
	} {
		err := WriteText(name, ".json", []byte("{}"))
		if _, missing := os.Stat(name); (err == nil) != fits || (missing == nil) != fits {
			t.Errorf("%s: writing gives %v, and looking for the file %v", name, err, missing)
		}
	}
}
