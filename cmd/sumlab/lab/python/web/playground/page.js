// This script puts the toys in their cells, and keeps them and the page's address in step.
"use strict";

// `state` is the address's query as the toys have it. Browsers limit how often an address may change, so the
// address itself follows a little later, or at the next click, which may be on a link that leaves it behind.
let state = new URLSearchParams(location.search), unwritten;

function remember(toy, values) {
  state.set(toy, values.join(","));
  unwritten ??= setTimeout(writeAddress, 300);
}

function writeAddress() {
  if (!unwritten) return;
  unwritten = clearTimeout(unwritten);
  history.replaceState(null, "", `?${state.toString().replaceAll("%2C", ",")}${location.hash}`);
}

let library; // a promise, once the reader has asked to play

// offer puts a button above the still picture of a toy's cell. The picture stays until the toy is ready.
// It returns a function that makes the toy follow the address, given the state that the address had before.
function offer(name, cell) {
  const still = cell.querySelector(".output_wrapper");
  const status = element("span", {role: "status"}, "This loads the Go library, about 9 MB, and runs it here.");
  const start = button("Play here", play, "first");
  const invitation = actions(start, status);
  still.before(invitation);
  let restore;

  async function play() {
    start.disabled = true;
    status.textContent = "Loading…";
    try {
      const engine = new Engine(await (library ??= loadLibrary()));
      const {controls} = await engine.ask({toy: "controls"});
      const box = element("div", {className: "toy", id: `toy-${name}`, tabIndex: -1});
      invitation.replaceWith(box);
      still.hidden = true;
      restore = toys[name](box, engine, controls, values => remember(name, values));
      restore(state.get(name));
      box.focus({preventScroll: true});
    } catch (error) {
      library = undefined;
      start.disabled = false;
      status.textContent = `The playground could not start: ${error.message}.`;
    }
  }

  return before => {
    if (!start.disabled && (state.has(name) || location.hash === `#${cell.id}`)) play();
    else if (state.get(name) !== before.get(name)) restore?.(state.get(name));
  };
}

if (globalThis.WebAssembly && globalThis.Worker && globalThis.DecompressionStream) {
  const cellOf = name => document.getElementById(`play-${name}`);
  const names = Object.keys(toys).filter(cellOf);
  const followers = names.map(name => offer(name, cellOf(name)));
  const followAddress = () => {
    const before = state;
    unwritten = clearTimeout(unwritten);
    state = new URLSearchParams(location.search);
    for (const follow of followers) follow(before);
  };
  addEventListener("click", writeAddress, {capture: true});
  addEventListener("popstate", followAddress);
  followAddress();
  if (!location.hash) cellOf(names.find(name => state.has(name)))?.scrollIntoView();
}
