package lab

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestRegisterLeavesOtherKernelsAlone(t *testing.T) {
	l := realLab(t)
	data := t.TempDir()
	t.Setenv("JUPYTER_DATA_DIR", data)
	theirs := write(t, filepath.Join(data, "kernels", "gonb", "kernel.json"), "theirs")
	var spec kernelSpec
	if err := json.Unmarshal([]byte(read(must(l.register(t.Context(), kernelOptions{})))), &spec); err != nil {
		t.Fatal(err)
	}
	if read(theirs) != "theirs" {
		t.Error("the user's GoNB kernel was replaced")
	}
	folders := strings.Split(spec.Env["PATH"], ":")
	for _, path := range []string{spec.Argv[0], filepath.Join(folders[0], "go"), filepath.Join(folders[1], "goimports")} {
		if !filepath.IsAbs(path) || !exists(path) {
			t.Errorf("%q is not an absolute path to a program", path)
		}
	}
}
