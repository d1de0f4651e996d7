package proof

import (
	"encoding/json"
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/internal/jsonfile"
	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// maxFileSize is far above the size of any certificate that can be checked.
const maxFileSize = 4 << 20

// Save writes the certificate as JSON. The file appears whole or not at all.
// It leaves out a formula that may hold data, unless the certificate comes from [Certificate.WithData].
func (c *Certificate) Save(path string) error {
	data, err := json.MarshalIndent(c, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.WriteText(path, ".json", append(data, '\n'))
}

// Load reads a certificate. It does not check it: call [Certificate.Verify].
func Load(path string) (*Certificate, error) {
	file, err := jsonfile.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}

	// The format comes first, since a later one may have other fields.
	var head struct{ Format *int }
	if err := file.Decode(&head); err != nil {
		return nil, fmt.Errorf("%s is not a certificate: %w", path, err)
	}
	if head.Format == nil {
		return nil, fmt.Errorf("%s is not a certificate: it has no format number", path)
	}
	if err := checkFormat(*head.Format); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c := new(Certificate)
	if err := file.DecodeStrictly(c); err != nil { // a field that nobody checks must not ride along with a proof
		return nil, fmt.Errorf("%s is not a certificate: %w", path, err)
	}
	return c, nil
}
