//go:build js && wasm

// Wasm is the playground's program, which runs in a worker of the browser. It answers each
// message from the page with package webplay, and reports its progress meanwhile.
package main

import (
	"context"
	"syscall/js"

	"github.com/sumlab-go/sumlab/analysis/progress"
	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/internal/webplay"
)

func main() {
	worker := js.Global()
	post := func(key string, value any) { worker.Call("postMessage", map[string]any{key: value}) }
	ctx := progress.With(context.Background(), func(done, total int) { post("progress", float64(done)/float64(total)) })

	// A callback from JavaScript must not block, so the work is done outside it. The page asks one question at a time.
	questions := make(chan string, 1)
	worker.Set("onmessage", js.FuncOf(func(_ js.Value, event []js.Value) any {
		questions <- event[0].Get("data").String()
		return nil
	}))
	post("answer", "{}") // This tells the page that the program has started.
	for question := range questions {
		post("answer", webplay.Answer(ctx, question))
	}
}
