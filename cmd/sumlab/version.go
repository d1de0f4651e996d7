package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/sumlab-go/sumlab/sumnet"
)

// versionLine names all that is needed to build this program again. The commit is known
// after "go build" or "go install" in a clone, but not under "go run".
func versionLine() string {
	settings := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			settings[setting.Key] = setting.Value
		}
	}
	commit := ""
	if revision := settings["vcs.revision"]; revision != "" {
		commit = fmt.Sprintf("commit %.12s, ", revision)
		if settings["vcs.modified"] == "true" {
			commit += "modified, "
		}
	}
	return fmt.Sprintf("sumlab %s (%s%s %s/%s)",
		sumnet.Version(), commit, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
