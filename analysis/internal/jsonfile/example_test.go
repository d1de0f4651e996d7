package jsonfile_test

import (
	"fmt"

	"github.com/sumlab-go/sumlab/analysis/internal/jsonfile"
)

func ExampleFile_Decode() {
	var settings struct{ Seed int }
	fmt.Println(jsonfile.File("{\n  \"seed\": 1,\n}").Decode(&settings))
	// Output: line 3, column 1: invalid character '}' looking for beginning of object key string
}
