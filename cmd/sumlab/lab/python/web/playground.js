// The playground of the HTML book. This script draws controls and keeps their state in the page's address.
// Every number and picture comes from the Go library, which runs as WebAssembly in a worker
// (see cmd/sumlab/lab/internal/webplay).
"use strict";

const element = (tag, properties = {}, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const button = (label, onclick, className = "") => element("button", {onclick, className}, label);
const actions = (...children) => element("p", {className: "actions"}, ...children);
const symbol = name => element("span", {}, element("i", {}, name[0]), element("sub", {}, name.slice(1)));

// workerMain is the worker's whole program. It unpacks the library, which then takes over its messages.
function workerMain() {
  onmessage = async ({data: base64}) => {
    try {
      const packed = await fetch(`data:application/gzip;base64,${base64}`);
      const program = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
      const go = new Go();
      await go.run((await WebAssembly.instantiate(program, go.importObject)).instance);
      postMessage({failure: "the library has stopped; reload the page"});
    } catch (error) {
      postMessage({failure: String(error)});
    }
  };
}

// startLibrary loads the library, and returns a function that asks it a question.
async function startLibrary() {
  await new Promise((onload, reject) => document.head.append(element("script", {
    src: "playground/library.js", onload, onerror: () => reject(new Error("playground/library.js did not load")),
  })));
  const {starter, program} = globalThis.sumlabLibrary;
  delete globalThis.sumlabLibrary;
  // A page opened from a file may not start a worker from another file, but it may from a blob.
  const worker = new Worker(URL.createObjectURL(new Blob([starter, `(${workerMain})()`], {type: "text/javascript"})));
  let broken;
  const exchange = (message, onProgress) => new Promise((resolve, reject) => {
    if (broken) throw broken;
    worker.onerror = event => reject(broken = new Error(event.message));
    worker.onmessage = ({data}) => {
      if ("progress" in data) return onProgress?.(data.progress);
      if (data.failure) return reject(broken = new Error(data.failure));
      const answer = JSON.parse(data.answer);
      answer.error ? reject(new Error(answer.error)) : resolve(answer);
    };
    worker.postMessage(message);
  });
  let turn = exchange(program);
  await turn;
  const ask = (question, onProgress) => {
    const next = () => exchange(JSON.stringify(question), onProgress);
    return turn = turn.then(next, next);
  };
  return {ask, controls: (await ask({toy: "controls"})).controls};
}

// The address is the state that can be shared. Browsers limit how often it may change, hence the delay.
const address = new URL(location.href);
let addressTimer;
function remember(toy, values) {
  address.searchParams.set(toy, values.join(","));
  clearTimeout(addressTimer);
  addressTimer = setTimeout(
    () => history.replaceState(null, "", address.search.replaceAll("%2C", ",") + location.hash), 300);
}
const recall = toy => address.searchParams.get(toy)?.split(",").filter(Boolean);

// view adds a place for answers to a toy's box, and returns a function that asks a question and shows its answer.
// Of the questions asked while the library is busy only the newest is kept, so the view never lags behind the hand.
function view(box, library) {
  const says = element("div", {className: "says", role: "status"});
  const pictures = element("div", {className: "pictures"});
  const bar = element("progress", {hidden: true, ariaLabel: "Progress"});
  box.append(bar, says, pictures);
  let waiting;

  async function draw({sentences, pictures: drawn}) {
    const links = (drawn ?? []).map(({svg, alt}) => {
      const src = URL.createObjectURL(new Blob([svg], {type: "image/svg+xml"}));
      return element("a", {href: src, className: "figure", title: "Enlarge"}, element("img", {src, alt}));
    });
    await Promise.allSettled(links.map(link => link.firstChild.decode())); // or the view would blink
    // An SVG is measured in points, and would come out a third larger than the page's other figures.
    for (const {firstChild: image} of links) image.width = image.naturalWidth * 0.75;
    for (const old of pictures.children) URL.revokeObjectURL(old.href);
    pictures.replaceChildren(...links);
    says.replaceChildren(...sentences.map(text => element("p", {}, text)));
    // The pictures would jump up and down if the sentences took now two lines and now three.
    says.style.minHeight = `${says.offsetHeight}px`;
  }

  return async (question, then) => {
    waiting = {question, then};
    if (box.ariaBusy === "true") return;
    box.ariaBusy = "true";
    while (waiting) {
      const {question, then} = waiting;
      waiting = null;
      try {
        const answer = await library.ask(question, value => Object.assign(bar, {value, hidden: !question.starts}));
        if (!waiting) then?.(answer);
        await draw(answer);
      } catch (error) {
        await draw({sentences: [`That cannot be shown: ${error.message}.`]});
      }
      bar.hidden = true;
    }
    box.ariaBusy = "false";
  };
}

// Each toy fills its box with controls, and shows the state in the address if there is one.
const toys = {
  weights(box, library) {
    const {params, presets} = library.controls;
    let weights;
    const sliders = params.map((name, i) => element("input", {
      type: "range", min: -20, max: 20, step: 0.1, ariaLabel: name,
      oninput: event => move(weights.with(i, event.target.valueAsNumber)),
    }));
    const readOuts = params.map(() => element("span"));
    // A weight may lie beyond the end of its slider. The number beside the slider is always the true one.
    const place = values => {
      weights = values;
      remember("weights", values);
      values.forEach((value, i) => {
        sliders[i].value = value;
        readOuts[i].textContent = sliders[i].ariaValueText = String(Number(value.toPrecision(4))).replace("-", "−");
      });
    };
    const move = values => {
      place(values);
      show({toy: "weights", weights});
    };
    const descend = () => show({toy: "weights", weights, descend: true}, answer => place(answer.weights));
    box.append(
      actions(...presets.map(preset => button(preset.Kind.replaceAll("-", " "), () => move(preset.Weights))),
        button("at random", () => move(params.map(() => Math.round(100 * Math.random() - 50) / 10))),
        button("Descend from here", descend, "first")),
      element("div", {className: "sliders"},
        ...params.map((name, i) => element("label", {}, symbol(name), sliders[i], readOuts[i]))));
    const show = view(box, library);
    const shared = recall("weights")?.map(Number);
    const usable = shared?.length === params.length && shared.every(Number.isFinite);
    if (shared && !usable) box.prepend(element("p", {}, `The address did not give ${params.length} finite weights.`));
    move(usable ? shared : presets[0].Weights);
  },

  census(box, library) {
    const [sharedStarts = 100, sharedSeed = 1] = recall("census") ?? [];
    const field = (value, min, max) => element("input", {type: "number", required: true, value, min, max});
    const starts = field(sharedStarts, 1, library.controls.maxStarts), seed = field(sharedSeed, 0, 1e9);
    const onsubmit = event => {
      event.preventDefault();
      remember("census", [starts.value, seed.value]);
      show({toy: "census", starts: starts.valueAsNumber, seed: seed.valueAsNumber});
    };
    const form = element("form", {onsubmit}, actions(
      element("label", {}, "Starts ", starts), element("label", {}, "Seed ", seed),
      button("Take the census", null, "first"), button("Another seed", () => seed.stepUp())));
    box.append(form);
    const show = view(box, library);
    form.requestSubmit();
  },

  examples(box, library) {
    const {classes, core, ten} = library.controls;
    const switches = classes.map(name => element("input", {
      type: "checkbox", ariaLabel: name, onchange: () => pick(classes.filter((_, i) => switches[i].checked)),
    }));
    const pick = picked => {
      switches.forEach((input, i) => { input.checked = picked.includes(classes[i]); });
      remember("examples", picked);
      show({toy: "examples", classes: picked}, ({mistakes = []}) => switches.forEach(
        (input, i) => input.parentElement.classList.toggle("mistake", mistakes.includes(classes[i]))));
    };
    box.append(
      element("div", {className: "picker"}, ...classes.map((name, i) => element("label", {}, switches[i], name))),
      actions(button("None", () => pick([])), button("The core", () => pick(core)),
        button("Ten that teach", () => pick(ten)),
        element("small", {className: "key"}, "The network below is wrong on the dashed ones.")));
    const show = view(box, library);
    pick(recall("examples") ?? core);
  },
};

let library; // a promise, once the reader has asked to play

// offer puts a button above the still picture of a toy's cell. The picture stays until the toy is ready.
function offer(name, cell) {
  const still = cell.querySelector(".output_wrapper");
  const status = element("span", {role: "status"}, "This loads the Go library, about 9 MB, and runs it here.");
  const start = button("Play here", play, "first");
  const invitation = actions(start, status);
  still.before(invitation);

  async function play() {
    start.disabled = true;
    status.textContent = "Loading…";
    try {
      const loaded = await (library ??= startLibrary());
      const box = element("div", {className: "toy", id: `toy-${name}`, tabIndex: -1});
      invitation.replaceWith(box);
      still.hidden = true;
      toys[name](box, loaded);
      box.focus({preventScroll: true});
      return box;
    } catch (error) {
      library = undefined;
      start.disabled = false;
      status.textContent = `The playground could not start: ${error.message}.`;
    }
  }
  return play;
}

if (globalThis.WebAssembly && globalThis.Worker && globalThis.DecompressionStream) {
  const shared = [];
  for (const name of Object.keys(toys)) {
    const cell = document.querySelector(`.celltag_playground-${name}`);
    const play = cell && offer(name, cell);
    if (play && recall(name)) shared.push({cell, play});
  }
  // A shared address opens its toys by itself.
  if (!location.hash) shared[0]?.cell.querySelector(".actions").scrollIntoView();
  for (const {play} of shared) play();
}
