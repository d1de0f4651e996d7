// The three toys. Each fills its box with controls, and calls `remember` with its state when the reader changes it.
// It returns a function that shows such a state, given as the text in the page's address, or null for its first one.
// If the text is not a state, that function says why and shows no result.
"use strict";

const badAddress = reason => `The page's address needs correcting: ${reason}.`;

const toys = {
  weights(box, engine, {params, presets}, remember) {
    let weights;
    const place = values => (weights = values).forEach((value, i) => sliders[i].set(value));
    const draw = () => answers.ask({toy: "weights", weights});
    const keep = values => {
      place(values);
      remember(values);
    };
    const move = values => {
      keep(values);
      draw();
    };
    const sliders = params.map((name, i) => slider(name, value => move(weights.with(i, value)), text => {
      try {
        move(weights.with(i, readNumber(name, text)));
      } catch (error) {
        answers.say(`${error.message}.`);
      }
    }));
    const descend = () => answers.ask({toy: "weights", weights, descend: true}, {onAnswer: end => keep(end.weights)});
    box.append(
      actions(...presets.map(preset => button(preset.Kind.replaceAll("-", " "), () => move(preset.Weights))),
        button("at random", () => move(params.map(() => Math.round(100 * Math.random() - 50) / 10))),
        button("Descend from here", descend, "first")),
      element("div", {className: "sliders"}, ...sliders.map(({row}) => row)));
    const answers = view(box, engine);

    return text => {
      place(presets[0].Weights);
      if (text === null) return draw();
      try {
        const parts = text.split(",");
        if (parts.length !== params.length) throw new Error(`“${text}” is not a list of ${params.length} weights`);
        place(parts.map((part, i) => readNumber(params[i], part)));
        draw();
      } catch (error) {
        answers.say(badAddress(error.message));
      }
    };
  },

  census(box, engine, {maxStarts}, remember) {
    const [starts, seed] = ["Starts", "Seed"].map(ariaLabel => input({type: "text", inputMode: "numeric", ariaLabel}));
    const bar = element("progress", {ariaLabel: "Progress"});
    // take starts a census with what the fields hold, in place of any that is running.
    const take = () => {
      engine.stop();
      const question = {
        toy: "census",
        starts: readWhole("the number of starts", starts.value, 1, maxStarts),
        seed: readWhole("the seed", seed.value, 0, 1e9),
      };
      bar.removeAttribute("value");
      answers.ask(question, {onProgress: value => { bar.value = value; }});
      return [question.starts, question.seed];
    };
    const onsubmit = event => {
      event.preventDefault();
      try {
        remember(take());
      } catch (error) {
        answers.say(`No census was taken: ${error.message}.`);
      }
    };
    const another = () => {
      seed.value = (Number(seed.value) || 0) + 1;
      form.requestSubmit();
    };
    const cancel = () => {
      engine.stop();
      answers.say("The census was cancelled.");
    };
    const form = element("form", {onsubmit}, actions(
      element("label", {}, "Starts ", starts), element("label", {}, "Seed ", seed),
      element("button", {className: "first"}, "Take the census"), button("Another seed", another)));
    box.append(form, element("div", {className: "running"}, bar, button("Cancel", cancel)));
    const answers = view(box, engine);

    return text => {
      const [first, ...rest] = (text ?? "100").split(",");
      starts.value = first;
      seed.value = rest.length > 0 ? rest.join(",") : 1;
      try {
        take();
      } catch (error) {
        answers.say(badAddress(error.message));
      }
    };
  },

  examples(box, engine, {classes, core, ten}, remember) {
    const switches = classes.map(name => input({
      type: "checkbox", ariaLabel: name, onchange: () => pick(classes.filter((_, i) => switches[i].checked)),
    }));
    const tick = picked => switches.forEach((each, i) => { each.checked = picked.includes(classes[i]); });
    const mark = ({mistakes = []}) => switches.forEach(
      (each, i) => each.parentElement.classList.toggle("mistake", mistakes.includes(classes[i])));
    const judge = picked => answers.ask({toy: "examples", classes: picked}, {onAnswer: mark});
    const pick = picked => {
      tick(picked);
      remember(picked);
      judge(picked);
    };
    box.append(
      element("div", {className: "picker"}, ...classes.map((name, i) => element("label", {}, switches[i], name))),
      actions(button("None", () => pick([])), button("The core", () => pick(core)),
        button("Ten that teach", () => pick(ten)),
        element("small", {className: "key"}, "The network below is wrong on the dashed ones.")));
    const answers = view(box, engine);

    return text => {
      const picked = text?.split(",").map(name => name.trim()).filter(Boolean) ?? core;
      tick(picked);
      // Only what the picker can show is judged, so that the verdict is always about the classes that are ticked.
      const stranger = picked.find(name => !classes.includes(name));
      if (!stranger) return judge(picked);
      mark({});
      answers.say(badAddress(`“${stranger}” is not one of the classes above`));
    };
  },
};
