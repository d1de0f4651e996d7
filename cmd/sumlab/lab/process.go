package lab

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// command prepares a program in a process group of its own, so that Ctrl-C reaches it
// once, through ctx, together with the compilers or installers that it has started.
func command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// step runs one step of the set-up. If it fails, the error is one line that names a
// file with all that the program said.
func (l *Lab) step(program string, cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	return l.failure(program, output, err)
}

// failure keeps a program's output in a log, and describes it by its last line.
func (l *Lab) failure(program string, output []byte, err error) error {
	text := strings.TrimSpace(string(output))
	if text == "" {
		return fmt.Errorf("%s: %w", program, err)
	}
	last := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	log := filepath.Join(l.cache, program+".log")
	if os.WriteFile(log, output, 0o600) != nil {
		return fmt.Errorf("%s: %s", program, last)
	}
	return fmt.Errorf("%s: %s (more in %s)", program, last, log)
}
