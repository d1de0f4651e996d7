package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"
)

// guardOutput runs a command, and fails if its standard output could not all be written,
// as on a full disk or into a closed pipe. The command still finishes its work, and what it
// printed is kept in a temporary file that the error names.
//
// The commands print with package fmt and look at no error, so while one runs, os.Stdout is
// a pipe from which its output is passed on.
func guardOutput(run func() error) error {
	stdout := os.Stdout
	if term.IsTerminal(int(stdout.Fd())) {
		return run() // Passing the output on would put it out of step with the progress bar.
	}
	// Unless SIGPIPE is asked for, writing to a closed pipe ends the program.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	var printed bytes.Buffer
	passedOn := make(chan error)
	go func() {
		_, writeErr := io.Copy(stdout, io.TeeReader(reader, &printed))
		_, readErr := printed.ReadFrom(reader) // This is the rest, if writing failed.
		passedOn <- errors.Join(writeErr, readErr, reader.Close())
	}()
	os.Stdout = writer
	runErr := run()
	os.Stdout = stdout
	if err := errors.Join(writer.Close(), <-passedOn); err != nil {
		err = fmt.Errorf("the output was cut short (%w)%s", err, keep(printed.Bytes()))
		if runErr != nil && !errors.Is(runErr, errNo) {
			return fmt.Errorf("%w; %w", runErr, err)
		}
		return err
	}
	return runErr
}

// keep saves output in a temporary file, and returns a clause that says where, or "" if it cannot.
func keep(output []byte) string {
	file, err := os.CreateTemp("", "sumlab-output-*.txt")
	if err != nil {
		return ""
	}
	_, err = file.Write(output)
	if errors.Join(err, file.Close()) != nil {
		_ = os.Remove(file.Name()) // Part of a result could be taken for the whole.
		return ""
	}
	return "; all of it is in " + file.Name()
}
