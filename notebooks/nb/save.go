package nb

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// Save saves a file beside the notebook, says so, and returns the file's name. The second argument is
// a method that saves something, such as that of a figure, a table, a census or a certificate:
//
//	nb.Save("census.pdf", picture.Save)
//
// Running a notebook must never cost readers a file of their own. So Save replaces a file only if an
// earlier Save wrote it and nobody has changed it since. Otherwise it leaves that file alone and
// takes the next name that is free: census-2.pdf, census-3.pdf, and so on.
func Save(name string, save func(path string) error) string {
	saved := Must(saveSafely(name, save))
	if saved == name {
		Say("Saved %s.", saved)
	} else {
		Say("Saved %s, and left %s as it is, since it may hold your own work.", saved, name)
	}
	return saved
}

func saveSafely(name string, save func(path string) error) (string, error) {
	if name == "" || save == nil {
		return "", errors.New("nb.Save needs the name of a file and a function that saves it")
	}
	data, err := render(name, save)
	if err != nil {
		return "", err
	}
	extension := filepath.Ext(name)
	for n, path := 2, name; ; n++ {
		old, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist) || err == nil && (bytes.Equal(old, data) || hasReceipt(path, old)):
			if err := atomicfile.WriteFile(path, data, 0o644); err != nil {
				return "", err
			}
			keepReceipt(path, data)
			return path, nil
		case err != nil:
			return "", err
		}
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	}
}

// render returns what save would write under the name, by letting it write into a temporary folder.
func render(name string, save func(path string) error) ([]byte, error) {
	folder, err := os.MkdirTemp("", "sumlab-save-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }() // What is left in a temporary folder does no harm.
	draft := filepath.Join(folder, filepath.Base(name))
	if err := save(draft); err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), draft, name))
	}
	return os.ReadFile(draft)
}

// receiptFolder lies beside the saved files. For each, it holds a file of the same name with a digest of
// what Save wrote. Losing a receipt is safe, as it only costs a new file name.
const receiptFolder = ".sumlab-saved"

func receiptOf(path string) string {
	return filepath.Join(filepath.Dir(path), receiptFolder, filepath.Base(path))
}

func digest(data []byte) []byte { return fmt.Appendf(nil, "%x\n", sha256.Sum256(data)) }

func keepReceipt(path string, data []byte) {
	if os.MkdirAll(filepath.Dir(receiptOf(path)), 0o755) == nil {
		_ = atomicfile.WriteFile(receiptOf(path), digest(data), 0o644)
	}
}

// hasReceipt reports whether the data are what Save last wrote to the path.
func hasReceipt(path string, data []byte) bool {
	receipt, err := os.ReadFile(receiptOf(path))
	return err == nil && bytes.Equal(receipt, digest(data))
}
