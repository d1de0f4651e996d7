package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutputThatCannotBeWrittenIsKept(t *testing.T) {
	reader, closedPipe, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	sinks := []*os.File{closedPipe}
	if fullDisk, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil { // Only Linux has it.
		sinks = append(sinks, fullDisk)
	}
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	for _, os.Stdout = range sinks {
		dir := t.TempDir()
		t.Setenv("TMPDIR", dir)
		result := strings.Repeat("more than a pipe holds\n", 20_000)
		err := guardOutput(func() error {
			fmt.Print(result)
			return errNo
		})
		kept, _ := filepath.Glob(filepath.Join(dir, "*"))
		if err == nil || len(kept) != 1 || !strings.Contains(err.Error(), kept[0]) {
			t.Fatalf("got %v, with the files %v", err, kept)
		}
		if text, _ := os.ReadFile(kept[0]); string(text) != result {
			t.Errorf("%d of %d bytes were kept", len(text), len(result))
		}
		for _, args := range [][]string{{"teaches", "--bits=3", "111"}, {"--version"}, {"--help"}} {
			if status := execute(t.Context(), args); status != exitBadInput {
				t.Errorf("%v: the exit status is %d", args, status)
			}
		}
	}
}

func TestCitationGivesTheVersion(t *testing.T) {
	citation, err := os.ReadFile("../../CITATION.cff")
	if err != nil || !strings.Contains(string(citation), "\nversion: "+strings.Fields(versionLine())[1]+"\n") {
		t.Errorf("CITATION.cff does not agree with %q: %v", versionLine(), err)
	}
}
