// Every number and picture of a toy comes from the Go library, which runs as WebAssembly in a worker
// (see cmd/sumlab/lab/internal/webplay). This script loads it and asks it questions.
"use strict";

// workerMain is a worker's whole program. It starts the library, which then takes over its messages.
function workerMain() {
  onmessage = async ({data: module}) => {
    try {
      const go = new Go();
      await go.run(await WebAssembly.instantiate(module, go.importObject));
      postMessage({failure: "the library has stopped"});
    } catch (error) {
      postMessage({failure: String(error)});
    }
  };
}

// loadLibrary compiles the library once, for all the workers.
async function loadLibrary() {
  await new Promise((onload, reject) => document.head.append(Object.assign(document.createElement("script"), {
    src: "playground/library.js", onload, onerror: () => reject(new Error("playground/library.js did not load")),
  })));
  const {starter, program} = globalThis.sumlabLibrary;
  delete globalThis.sumlabLibrary;
  const packed = await fetch(`data:application/gzip;base64,${program}`);
  const bytes = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  // A page opened from a file may not start a worker from another file, but it may from a blob.
  const script = URL.createObjectURL(new Blob([starter, `(${workerMain})()`], {type: "text/javascript"}));
  return {script, module: await WebAssembly.compile(bytes)};
}

// An Engine answers one question at a time. Each toy has its own, so that a long census holds up no other toy.
class Engine {
  #library;
  #worker;
  #reject; // ends the question that is being answered

  constructor(library) {
    this.#library = library;
  }

  async ask(question, onProgress) {
    if (!this.#worker) {
      this.#worker = new Worker(this.#library.script);
      await this.#exchange(this.#library.module);
    }
    return this.#exchange(JSON.stringify(question), onProgress);
  }

  // stop abandons the question. A worker hears nothing while it computes, so it is ended, and ask starts another.
  stop(reason = "it was cancelled") {
    if (!this.#reject) return;
    this.#worker.terminate();
    this.#reject(new Error(reason));
    this.#worker = this.#reject = undefined;
  }

  #exchange(message, onProgress) {
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#worker.onerror = event => this.stop(event.message);
      this.#worker.onmessage = ({data}) => {
        if ("progress" in data) return onProgress?.(data.progress);
        if (data.failure) return this.stop(data.failure);
        this.#reject = undefined;
        const answer = JSON.parse(data.answer);
        answer.error ? reject(new Error(answer.error)) : resolve(answer);
      };
      this.#worker.postMessage(message);
    });
  }
}
