package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/sumlab-go/sumlab/sumnet"
)

// A versionFlag prints the version and exits. Kong has one too, but it reports success even if it could not print.
type versionFlag bool

// BeforeReset is called by Kong as soon as it has seen the flag.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	if _, err := fmt.Println(versionLine()); err != nil {
		return err
	}
	app.Exit(exitYes)
	return nil
}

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
