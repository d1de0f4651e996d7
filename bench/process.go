//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sumlab-go/sumlab/sumnet"
)

//go:embed peers/*.py peers/requirements.txt
var peers embed.FS

// A job is the work given to either side. Each kind of work reads the fields it needs.
type job struct {
	Points    [][]float64 // the starts of descents, or the places to differentiate
	Starts    int         // the size of a census, whose starts come from theStarts
	Tolerance float64     // when SciPy stops
	Batch     int         // points in each call
	Seconds   float64     // how long to keep repeating
	Bits      int         // the adder's N; 0 for Figure 1
	Examples  []sumnet.Example
	Network   *sumnet.Network

	Architecture sumnet.Architecture // of the adder in a census
	Rows         int                 // of data, for a census of a fit
	Classes      bool                // the rows are of two classes, and not measurements
	Softplus     bool                // Figure 1 has softplus hidden units
	Intercepts   int                 // if it is not 0, the rows are fitted by a logistic regression with so many
	Formula      string              // if it is not empty, the census is of the formula with this name
}

// times are in seconds.
type times struct{ Wall, CPU float64 }

// A result is what either side reports.
type result struct {
	times        // for the work alone
	Count    int // how many points or repeats that covers, if several
	Points   []sumnet.Point
	Teaches  bool
	Kindless int  // how many ends of a census have no kind
	Least    int  // a lower bound on the size of a teaching set
	Exact    bool // some set reaches it

	process   times // for the whole process
	megabytes float64
}

// A bench runs each job in a new process, confined to one core or two.
type bench struct {
	ctx     context.Context
	cpuTime bool
	cpus    []string
	python  string // "" until a peer is needed
}

func newBench(ctx context.Context, cpuTime bool) (*bench, error) {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, err
	}
	b := &bench{ctx: ctx, cpuTime: cpuTime}
	for cpu := 0; len(b.cpus) < allowed.Count(); cpu++ {
		if allowed.IsSet(cpu) {
			b.cpus = append(b.cpus, strconv.Itoa(cpu))
		}
	}
	info, err := os.ReadFile("/proc/cpuinfo")
	_, model, _ := strings.Cut(string(info), "model name\t: ")
	model, _, _ = strings.Cut(model, "\n")
	fmt.Printf("%s, %d cores, %s\n", cmp.Or(model, runtime.GOARCH), len(b.cpus), runtime.Version())
	return b, err
}

func (b *bench) seconds(t times) float64 {
	if b.cpuTime {
		return t.CPU
	}
	return t.Wall
}

// each returns the seconds for one of the things that a result counts.
func (b *bench) each(r result) float64 { return b.seconds(r.times) / float64(max(r.Count, 1)) }

// ours does a job with sumlab.
func (b *bench) ours(kind string, cores int, j job) measurement {
	return func() (result, error) {
		self, err := os.Executable()
		if err != nil {
			return result{}, err
		}
		return b.spawn(cores, j, self, "--worker", kind)
	}
}

// peer does a job with one of the Python programs, on one core.
func (b *bench) peer(name string, j job) measurement {
	return func() (result, error) {
		if err := b.installPeers(); err != nil {
			return result{}, err
		}
		source, err := peers.ReadFile("peers/" + name + ".py")
		if err != nil {
			return result{}, err
		}
		return b.spawn(1, j, b.python, "-I", "-c", string(source))
	}
}

func (b *bench) spawn(cores int, j job, argv ...string) (r result, err error) {
	if cores > len(b.cpus) {
		return r, fmt.Errorf("this needs %d cores", cores)
	}
	input, err := json.Marshal(j)
	if err != nil {
		return r, err
	}
	confined := append([]string{"--cpu-list", strings.Join(b.cpus[:cores], ",")}, argv...)
	cmd := exec.CommandContext(b.ctx, "taskset", confined...)
	// NumPy is to choose the best kernels for this processor by itself.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "OPENBLAS_") })
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	start := time.Now()
	output, err := cmd.Output()
	if err != nil {
		return r, err
	}
	state := cmd.ProcessState
	r.process = times{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds()}
	r.megabytes = float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
	err = json.Unmarshal(output, &r)
	return r, err
}

func (b *bench) installPeers() error {
	if b.python != "" {
		return nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	pins, err := peers.ReadFile("peers/requirements.txt")
	if err != nil {
		return err
	}
	env := filepath.Join(cache, "sumlab-bench")
	b.python = filepath.Join(env, "bin", "python")
	install := []string{b.python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"}
	for _, argv := range [][]string{{"python3", "-m", "venv", env}, append(install, strings.Fields(string(pins))...)} {
		if output, err := exec.CommandContext(b.ctx, argv[0], argv[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("installing the peers: %w\n%s", err, output)
		}
	}
	return nil
}

// A measurement runs one job.
type measurement func() (result, error)

// inTurns takes each measurement once a round, so that a drift in the machine's speed
// falls on all alike, and returns the median result of each.
func inTurns(rounds int, seconds func(result) float64, measurements ...measurement) ([]result, error) {
	taken := make([][]result, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			r, err := measure()
			if err != nil {
				return nil, err
			}
			taken[i] = append(taken[i], r)
		}
	}
	medians := make([]result, len(taken))
	for i, results := range taken {
		slices.SortFunc(results, func(a, b result) int { return cmp.Compare(seconds(a), seconds(b)) })
		medians[i] = results[rounds/2]
	}
	return medians, nil
}
