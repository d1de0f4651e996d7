// The browser's half of a panel. session.go is the other half, and describes the messages.

// start brings the panel to life, once Jupyter has put it on the page.
async function start(id, kernel, tries = 200) {
  const panel = document.getElementById(`sumlab-${id}`);
  if (!panel) {
    if (tries > 0) setTimeout(start, 50, id, kernel, tries - 1);
    return;
  }
  const config = document.getElementById("jupyter-config-data");
  if (!config || !kernel) {
    panel.querySelector(".status").textContent = "The controls are unavailable here. They need JupyterLab.";
  } else if (!sessionStorage.getItem(panel.id)) { // Otherwise this is a saved copy, and its program has ended.
    sessionStorage.setItem(panel.id, "started");
    // A new tab has not seen the panel before, but a copy from an earlier day names a kernel that is gone.
    const {baseUrl} = JSON.parse(config.textContent);
    if ((await fetch(`${baseUrl}api/kernels/${kernel}`)).status !== 404) play(panel, id, kernel, baseUrl);
  }
}

const randomID = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// connect opens a line to the cell's program, through GoNB.
//
// GoNB's own script keeps one connection for the whole page, so a panel in a second notebook would cut off the
// first, and it cannot pass through HTTPS. This speaks the same protocol on a socket of the panel's own.
function connect(id, kernel, baseURL, onDrawing, onEnd) {
  const session = randomID();
  const address = new URL(`${baseURL}api/kernels/${kernel}/channels?session_id=${session}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  let comm;
  const post = (type, content) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify({
    header: {msg_id: randomID(), msg_type: type, session, version: "5.3"},
    parent_header: {}, metadata: {}, content, channel: "shell",
  }));
  socket.onmessage = event => {
    if (typeof event.data !== "string") return;
    const {content} = JSON.parse(event.data);
    // GoNB listens to only one comm: the one that was opened last, by whichever script.
    if (content.data?.address === "#comm_open_ack") comm = content.comm_id;
    const drawing = content.metadata?.[`sumlab-${id}`];
    if (drawing) onDrawing(JSON.parse(drawing));
    if (content.execution_state && content.execution_state !== "busy") onEnd(); // as after a panic or a restart
  };
  return {
    socket,
    openComm: () => post("comm_open", {comm_id: randomID(), target_name: "gonb_comm", kernel_id: kernel, data: {}}),
    send: report => post("comm_msg", {comm_id: comm, data: {address: `/sumlab/${id}`, value: JSON.stringify(report)}}),
    hasComm: () => comm !== undefined,
  };
}

// readOut writes a slider's value beside it, with enough digits to show the smallest move.
function readOut(slider, value) {
  const needed = Math.ceil(Math.log10(Math.abs(value) / slider.step)) + 1;
  const rounded = Number(value.toPrecision(Math.min(Math.max(needed, 5), 17)));
  const text = Number(rounded.toFixed(2)) === rounded ? rounded.toFixed(2) : String(rounded);
  slider.nextElementSibling.textContent = text;
  slider.setAttribute("aria-valuetext", text);
}

// place moves a slider to a value that the program has chosen. If the value lies beyond an end, the slider grows by
// whole lengths until it holds it. Otherwise the next press of an arrow key would throw the value back to that end.
function place(slider, value) {
  if (slider.valueAsNumber === value && slider.dataset.low) return; // A slider must not shrink under the hand.
  const low = Number(slider.dataset.low ??= slider.min), high = Number(slider.dataset.high ??= slider.max);
  const growth = excess => (high - low) * Math.ceil(Math.max(excess, 0) / (high - low));
  Object.assign(slider, {min: low - growth(low - value), max: high + growth(value - high), value});
}

// remind shows a banner while the panel is out of sight, since the cells after it are waiting.
// It returns a function that takes the banner away for good.
function remind(panel, notebook, done) {
  const banner = Object.assign(document.createElement("div"), {className: "sumlab-waiting", role: "status"});
  const button = (textContent, onclick) => Object.assign(document.createElement("button"), {textContent, onclick});
  banner.append(
    "The notebook is waiting at a panel.",
    button("Show it", () => panel.scrollIntoView({block: "center"})),
    button("Go on", done));
  const observer = new IntersectionObserver(
    entries => entries.at(-1).isIntersecting ? banner.remove() : notebook.append(banner));
  observer.observe(panel);
  return () => {
    observer.disconnect();
    banner.remove();
  };
}

function play(panel, id, kernel, baseURL) {
  const status = panel.querySelector(".status");
  const notebook = panel.closest(".jp-NotebookPanel") ?? document.body;
  status.textContent = "Starting…";
  status.before(panel.querySelector("template").content);

  const page = randomID();
  let events = [], first = 0; // the events that the program has not yet heard, and the number of the oldest
  let showing = 0, hidden = document.hidden, reconnections = 0, greetings = 0;
  const leave = () => end("This panel has ended. Run its cell to get the controls back.");
  let line = connect(id, kernel, baseURL, show, leave);
  const report = (gone = false) => line.send({page, first, events, showing, hidden, gone});
  const act = (control, value) => {
    events.push({control, value});
    report();
  };

  for (const element of panel.querySelectorAll("[data-control]")) {
    const isSlider = element.type === "range";
    element.addEventListener(isSlider ? "input" : "click", () => {
      if (isSlider) readOut(element, element.valueAsNumber);
      act(Number(element.dataset.control), isSlider ? element.valueAsNumber : Number(Boolean(element.checked)));
    });
  }
  // JupyterLab moves the focus from a control to the cell around it, and would then take the arrow keys.
  for (const type of ["focusin", "keydown"]) panel.addEventListener(type, event => event.stopPropagation());
  panel.addEventListener("click", event => event.target.closest("[data-control]")?.focus({preventScroll: true}));

  async function show({number, view, values, heard}) {
    if (number <= showing) return;
    showing = number;
    events = events.slice(heard - first);
    first = heard;
    const next = document.createElement("div");
    next.innerHTML = view;
    await Promise.allSettled([...next.querySelectorAll("img")].map(image => image.decode())); // or the view blinks
    if (number !== showing) return;
    status.textContent = "";
    panel.querySelector(".view")?.replaceChildren(next);
    if (events.length > 0) return; // The hand is ahead of the program, so leave the controls to it.
    for (const input of panel.querySelectorAll("input[data-control]")) {
      const value = values[input.dataset.control];
      if (input.type === "range") {
        place(input, value);
        readOut(input, value);
      } else {
        input.checked = value !== 0;
      }
    }
  }

  const stopReminding = remind(panel, notebook, () => act(-1, 0));
  const timer = setInterval(beat, 500);
  line.socket.onopen = beat;
  addEventListener("pagehide", leave);

  // beat tells the program that the panel is still there, or that it no longer is.
  function beat() {
    // Running the cell again, or clearing it, takes the panel out of its output area.
    if (!panel.closest(".jp-OutputArea") || !notebook.isConnected) return leave();
    if (line.socket.readyState === WebSocket.CLOSED) {
      if (showing === 0) return end("The controls are unavailable: this page cannot open a WebSocket to the kernel.");
      if (++reconnections > 20) return leave();
      line = connect(id, kernel, baseURL, show, leave);
    } else if (line.hasComm()) {
      reconnections = 0;
    }
    hidden = document.hidden;
    // GoNB holds the program back until a comm is opened, even if one was opened just before it began to wait.
    if (!line.hasComm() || (showing === 0 && greetings++ < 6)) line.openComm();
    report();
  }

  function end(reason) {
    report(true);
    setTimeout(() => line.socket.close(), 5000); // Jupyter drops a message if its socket closes straight after it.
    clearInterval(timer);
    removeEventListener("pagehide", leave);
    stopReminding();
    panel.querySelector(".controls")?.remove();
    status.textContent = reason;
  }
}
