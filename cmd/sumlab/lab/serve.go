package lab

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	usualPort  = 8888
	portLock   = "port.lock"
	startLimit = 2 * time.Minute
)

// ServeOptions say how to start JupyterLab.
type ServeOptions struct {
	IP           string // the address to listen on; "" means loopback
	Port         int    // 0 means Jupyter's usual port if that is free, and otherwise any
	NoCompletion bool   // do without gopls, which is slow to build
}

// A Server is a running JupyterLab.
type Server struct {
	address string
	token   string
	python  string
	private string // a folder that only this user can read
	stop    context.CancelFunc
	done    chan struct{}
	err     error          // set before done is closed
	builds  sync.WaitGroup // what is still being built while the lab is open
}

// Serve lays out the book if need be, starts JupyterLab on it, and returns when that
// answers. The server asks for a token: $JUPYTER_TOKEN, or else a random one. It runs
// until ctx is cancelled or it is closed. The library is compiled meanwhile, and then gopls if need be.
func (l *Lab) Serve(ctx context.Context, options ServeOptions) (*Server, error) {
	ip := cmp.Or(options.IP, "127.0.0.1")
	if _, err := choosePort(ip, options.Port); err != nil {
		return nil, err // before minutes are spent on the set-up
	}
	if err := l.layOutBook(); err != nil {
		return nil, err
	}
	if err := checkWritable(l.folder); err != nil {
		return nil, err
	}
	j, err := l.jupyter(ctx, kernelOptions{completion: !options.NoCompletion})
	if err != nil {
		return nil, err
	}
	// Jupyter takes its port only after some seconds, and no other lab may choose the same one meanwhile.
	choosing := flock.New(filepath.Join(l.cache, portLock))
	defer func() { _ = choosing.Close() }()
	if _, err := choosing.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	port, err := choosePort(ip, options.Port)
	if err != nil {
		return nil, err
	}
	host := ip
	if net.ParseIP(ip).IsUnspecified() {
		host = "127.0.0.1"
	}
	commands, err := l.commandFolder(ctx, j.tools)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	s := &Server{
		address: net.JoinHostPort(host, strconv.Itoa(port)),
		token:   cmp.Or(os.Getenv("JUPYTER_TOKEN"), rand.Text()),
		python:  j.python,
		private: filepath.Join(l.cache, "state", "launch"),
		stop:    stop,
		done:    make(chan struct{}),
	}
	cmd, err := j.script(ctx, "serve.py", l.folder,
		"--no-browser", "--allow-root",
		"--ServerApp.ip="+ip,
		"--ServerApp.port="+strconv.Itoa(port),
		"--ServerApp.port_retries=0",
		"--ServerApp.log_level=WARN",
		"--MappingKernelManager.default_kernel_name="+kernelName,
	)
	if err != nil {
		stop()
		return nil, err
	}
	if err := s.writePrivate(s.compilingFlag(), ""); err != nil {
		stop()
		return nil, err
	}
	cmd.Env = append(cmd.Env, "JUPYTER_TOKEN="+s.token, "SUMLAB_HEADLESS=", "SUMLAB_COMPILING="+s.compilingFlag(),
		"PATH="+commands+":"+os.Getenv("PATH"))
	l.say("Starting JupyterLab in %s", l.folder)
	s.builds.Go(func() {
		// If compiling fails, so does the first cell that needs the package, and it says why.
		_ = l.compileLibrary(ctx, j.tools)
		_ = os.Remove(s.compilingFlag())
		_ = l.compile(ctx, j.tools, commandPackage)
		if !options.NoCompletion && ctx.Err() == nil {
			l.buildGopls(ctx, j.tools)
		}
	})
	go func() {
		defer close(s.done)
		defer func() { _ = os.Remove(s.launchPage()) }() // It is absent if no browser was opened.
		if err := l.step("jupyterlab", cmd); ctx.Err() == nil {
			s.err = err
		}
	}()
	if err := s.awaitAnswer(ctx); err != nil {
		return nil, cmp.Or(s.Close(), err)
	}
	return s, nil
}

// choosePort returns a port that is free at the moment: the one asked for, if any.
func choosePort(ip string, port int) (int, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(cmp.Or(port, usualPort))))
	if err != nil && port == 0 {
		listener, err = net.Listen("tcp", net.JoinHostPort(ip, "0"))
	}
	if err != nil {
		return 0, fmt.Errorf("cannot use that address and port: %w", err)
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// awaitAnswer polls the server until it accepts the token.
func (s *Server) awaitAnswer(ctx context.Context) error {
	tooSlow := fmt.Errorf("JupyterLab did not answer within %v", startLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, tooSlow)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url("api/status"), nil)
	if err != nil {
		return err
	}
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}} // with no proxy
	for {
		response, err := client.Do(request)
		if err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return nil
		}
		select {
		case <-s.done:
			return cmp.Or(context.Cause(ctx), errors.New("JupyterLab stopped as it started"))
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// URL returns the address, token included, that opens a notebook in the lab's folder.
// With "" it opens the first notebook of the book.
func (s *Server) URL(notebook string) string {
	return s.url(path.Join("lab/tree", cmp.Or(notebook, firstNotebook)))
}

func (s *Server) url(path string) string {
	query := url.Values{"token": {s.token}}.Encode()
	return (&url.URL{Scheme: "http", Host: s.address, Path: path, RawQuery: query}).String()
}

// launchPage is the file through which OpenBrowser passes the token.
func (s *Server) launchPage() string { return filepath.Join(s.private, digest(s.address)+".html") }

// compilingFlag is a file that exists while the library is being compiled. The server holds cells back until it has
// gone, since each would otherwise compile the same packages again, in silence.
func (s *Server) compilingFlag() string {
	return filepath.Join(s.private, digest(s.address)+".compiling")
}

func (s *Server) writePrivate(path, text string) error {
	if err := os.MkdirAll(s.private, 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

// OpenBrowser shows the first notebook in the user's browser, if there is one. It may
// not return until the browser ends.
//
// Every user of a machine can list the command lines of its processes. So the browser is
// not given the address with the token, but a private file that leads there.
func (s *Server) OpenBrowser() error {
	page := fmt.Sprintf(`<!DOCTYPE html><meta http-equiv="refresh" content="0;url=%s"><a href="%[1]s">Open sumlab</a>`,
		html.EscapeString(s.URL("")))
	if err := s.writePrivate(s.launchPage(), page); err != nil {
		return err
	}
	file := url.URL{Scheme: "file", Path: s.launchPage()}
	cmd := exec.Command(s.python, "-I", "-m", "webbrowser", "-t", file.String())
	cmd.SysProcAttr = ownGroup() // Ctrl-C is for the lab, not for the browser's other tabs
	return cmd.Run()
}

// Wait returns when the server has stopped, with an error if it failed.
func (s *Server) Wait() error {
	<-s.done
	s.stop()
	s.builds.Wait()
	return s.err
}

// Close stops the server and its kernels, and waits for them.
func (s *Server) Close() error {
	s.stop()
	return s.Wait()
}
