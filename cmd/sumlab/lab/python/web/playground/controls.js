// The parts from which the toys are built: buttons, fields, sliders, and a place for answers.
"use strict";

const element = (tag, properties = {}, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const button = (label, onclick, className = "") => element("button", {type: "button", onclick, className}, label);
const actions = (...children) => element("p", {className: "actions"}, ...children);
// Without "off", a browser may put back an old value after Back, and tell no script.
const input = properties => element("input", {autocomplete: "off", ...properties});

// Numbers are read from text, because a browser's own field for numbers drops the characters that it dislikes.
function readNumber(name, text) {
  const plain = text.trim().replaceAll("−", "-");
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) && Number.isFinite(Number(plain))) return Number(plain);
  throw new Error(`${name} must be a number such as −2.5, and not “${text}”`);
}

function readWhole(name, text, least, most) {
  if (/^\s*\d+\s*$/.test(text) && least <= Number(text) && Number(text) <= most) return Number(text);
  throw new Error(`${name} must be a whole number from ${least} to ${most}, and not “${text}”`);
}

// brief writes a number with as many digits, up to four, as fit in the seven characters of a slider's field.
function brief(value) {
  const forms = [4, 3, 2, 1].map(digits => Number(value.toPrecision(digits)))
    .flatMap(rounded => [String(rounded), rounded.toExponential()].map(text => text.replace("+", "")));
  return forms.find(text => text.length <= 7).replaceAll("-", "−");
}

// slider returns a row with a slider and a field for one weight, and a function that sets both.
// It calls onSlide with a number, and onType with the text that was typed.
function slider(name, onSlide, onType) {
  const reach = 20;
  const range = input({type: "range", step: 0.1, ariaLabel: name});
  const field = input({type: "text", ariaLabel: `The value of ${name}`, onchange: () => onType(field.value)});
  field.onfocus = () => field.select();
  let weight;

  // A browser moves a slider as soon as a finger lands on it, although the finger may mean to scroll. So the
  // slider is held until the finger has set off sideways, or has lifted where it landed.
  let landing, held = false, refused;
  const slide = () => onSlide(weight = range.valueAsNumber);
  const onTouch = (type, react) => range.addEventListener(type, event => react(event.touches[0]), {passive: true});
  onTouch("touchstart", finger => { [landing, held, refused] = [finger, true, null]; });
  onTouch("touchmove", finger => {
    if (!landing) return;
    const across = Math.abs(finger.clientX - landing.clientX), down = Math.abs(finger.clientY - landing.clientY);
    if (Math.hypot(across, down) > 5) [landing, held] = [null, down >= across];
  });
  onTouch("touchcancel", () => { held = false; });
  onTouch("touchend", () => {
    held = false;
    if (!landing || refused === null) return;
    range.value = refused;
    slide();
  });
  range.oninput = () => {
    if (held) [refused, range.value] = [range.value, weight];
    else slide();
  };

  function set(value) {
    // The slider grows to hold a large weight, or an arrow key would throw that weight back to the end.
    // It keeps its length when the value is its own, since it must not shrink under the hand.
    if (value !== weight) {
      const end = reach * Math.max(1, Math.ceil(Math.abs(value) / reach));
      Object.assign(range, {min: -end, max: end, value});
    }
    weight = value;
    field.value = range.ariaValueText = brief(value);
    field.title = value;
  }
  const symbol = element("span", {}, element("i", {}, name[0]), element("sub", {}, name.slice(1)));
  return {row: element("div", {}, symbol, range, field), set};
}

// view adds a place for answers to a toy's box. Its `ask` shows the answer to a question, and its `say` a sentence.
// Of the requests made while the engine is busy only the newest is kept, so the view never lags behind the hand.
function view(box, engine) {
  const says = element("div", {className: "says", role: "status"});
  const pictures = element("div", {className: "pictures"});
  box.append(says, pictures);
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

  async function show(request) {
    waiting = request;
    if (box.ariaBusy === "true") return;
    box.ariaBusy = "true";
    while (waiting) {
      const {question, sentence, onAnswer, onProgress} = waiting;
      waiting = null;
      try {
        const answer = question ? await engine.ask(question, onProgress) : {sentences: [sentence]};
        if (!waiting) onAnswer?.(answer);
        await draw(answer);
      } catch (error) {
        waiting ??= {sentence: `That cannot be shown: ${error.message}.`};
      }
    }
    box.ariaBusy = "false";
  }
  return {ask: (question, listeners) => show({question, ...listeners}), say: sentence => show({sentence})};
}
