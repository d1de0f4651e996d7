package nb

import (
	"strings"
	"testing"
	"time"
)

func TestProgressBarNumbersLaterTasks(t *testing.T) {
	start := time.Unix(1000, 0)
	b := &progressBar{since: start}
	for _, step := range []struct {
		milliseconds time.Duration
		done         int
		want         string
	}{
		{500, 1, ""}, {1500, 8, "80%"}, {1550, 9, ""}, {2000, 10, ""}, // a slow task
		{2100, 5, ""}, {2200, 10, ""}, // a quick one, which gets no bar
		{3500, 2, "20% of task 2"},
	} {
		_, got, _ := strings.Cut(b.advance(step.done, 10, start.Add(step.milliseconds*time.Millisecond)), "</progress> ")
		if got != step.want {
			t.Errorf("after %d ms the bar says %q, want %q", step.milliseconds, got, step.want)
		}
	}
}
