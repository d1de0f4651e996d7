package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sumlab-go/sumlab/analysis/descent"
	"github.com/sumlab-go/sumlab/analysis/proof"
	"github.com/sumlab-go/sumlab/sumnet"
)

// printedBy runs a command line, and returns its standard output and exit status.
func printedBy(t *testing.T, args ...string) (string, int) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	if err != nil {
		t.Fatal(err)
	}
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = file
	status := execute(t.Context(), args)
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	printed, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(printed), status
}

func TestClaimsWritesCertificatesThatVerifyChecks(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my proofs")
	printed, status := printedBy(t, "claims", "--json", "--certificates", dir, "xor", "synapses")
	var board []struct{ ID, Verdict, Evidence string }
	if err := json.Unmarshal([]byte(printed), &board); err != nil || status != exitYes || len(board) != 2 ||
		board[1].ID != "xor" || board[1].Verdict == "" || board[1].Evidence == "" {
		t.Fatalf("status %d, %v: %s", status, err, printed)
	}
	path := filepath.Join(dir, "flat-one-bit.json")
	good, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	edited := strings.Replace(string(good), `"delta": "0.1"`, `"delta": "0.2"`, 1)
	for _, c := range []struct {
		text, flag, want string
		status           int
	}{
		{string(good), "--json=false", "E ≥ 16/25", exitYes},
		{string(good), "--json", `"proved": true`, exitYes},
		{"\uFEFF" + strings.ReplaceAll(string(good), "\n", "\r\n"), "--json", `"proved": true`, exitYes},
		{edited, "--json=false", "not proved: ", exitNo},
		{edited, "--json", `"proved": false`, exitNo},
		{string(good[:100]), "--json", "", exitBadInput},
	} {
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if printed, status := printedBy(t, "verify", c.flag, path); status != c.status || !strings.Contains(printed, c.want) {
			t.Errorf("got status %d and %q, want %d and %q", status, printed, c.status, c.want)
		}
	}
	if err := os.WriteFile(path, []byte("{\n\"format\": 1,\n}"), 0o600); err != nil {
		t.Fatal(err)
	}
	err = (&verifyCmd{File: path}).Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "line 3, column 1: invalid character") {
		t.Errorf("a stray comma gives the error %v", err)
	}
}

func TestVerifyTakesTheDataThatACertificateLacks(t *testing.T) {
	const rows = "dose,site,response\n10,north,101.25\n20,south,112.5\n30,north,151.75\n40,south,188.5\nNA,south,1\n"
	dir := t.TempDir()
	table, other, path := filepath.Join(dir, "rows.csv"), filepath.Join(dir, "other.csv"), filepath.Join(dir, "proof.json")
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	check(os.WriteFile(table, []byte(rows), 0o600))
	check(os.WriteFile(other, []byte(strings.Replace(rows, "112.5", "112.6", 1)), 0o600))
	data, err := sumnet.LoadData(table, []string{"dose", "site"}, []string{"response"}, sumnet.CompleteRows)
	check(err)
	net, err := sumnet.Dense(data.InputNames, sumnet.Layer{Units: 1, Transfer: sumnet.Linear})
	check(err)
	energy, err := sumnet.NewEnergy(net, data, sumnet.Unscaled())
	check(err)
	ends, err := descent.Descend(t.Context(), energy, []float64{1, 0, 0})
	check(err)
	certificate, err := proof.Isolated(energy, ends[0].X)
	check(err)
	check(certificate.Save(path))
	if printed, status := printedBy(t, "verify", path, "--data", table); status != exitYes ||
		!strings.HasPrefix(printed, "Proved: strict-minimum") {
		t.Errorf("status %d: %s", status, printed)
	}
	for file, want := range map[string]string{"": "with --data", other: "not the data"} {
		if err := (&verifyCmd{File: path, Data: file}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestClaimsAndVerifyRefuseBadInput(t *testing.T) {
	for _, args := range [][]string{{"claims", "fermat"}, {"claims", "--seed=-1"}, {"verify"}, {"verify", t.TempDir()},
		{"verify", filepath.Join(t.TempDir(), "missing")}} {
		if printed, status := printedBy(t, args...); status != exitBadInput || printed != "" {
			t.Errorf("%v: status %d, %q", args, status, printed)
		}
	}
}

func TestVerifySaysWhyItCannotTakeATeachingCertificate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "proof.json")
	teaching := strings.Fields("teaches --bits 3 111 112 120 200 002 012 022 221 --certificate")
	if printed, status := printedBy(t, append(teaching, path)...); status != exitYes {
		t.Fatalf("status %d: %s", status, printed)
	}
	cat := exec.Command("cat", path)
	pipe, err := cat.StdoutPipe()
	if err = cmp.Or(err, cat.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cat.Wait() }()
	for want, command := range map[string]verifyCmd{
		"not in a pipe":    {File: fmt.Sprint("/dev/fd/", pipe.(*os.File).Fd())},
		"leave out --data": {File: path, Data: "rows.csv"},
	} {
		if err := command.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
