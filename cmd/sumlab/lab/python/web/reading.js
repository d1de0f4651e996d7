// Small comforts for the reader of a page. Without scripts the page still reads, and a figure opens as a file.
"use strict";

// Where there is room beside the text, the list of sections stays open and marks the one that is being read.
const contents = document.querySelector(".sections details");
if (contents) {
  contents.open = getComputedStyle(contents.parentElement).position === "sticky";
  const links = [...contents.querySelectorAll("a")];
  const hasBegun = link => document.getElementById(link.getAttribute("href").slice(1))
    .getBoundingClientRect().top < innerHeight / 3;
  addEventListener("scroll", () => {
    const current = links.findLast(hasBegun);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  });
}

// The choice to hide the code holds for the next chapter too.
const showCode = document.getElementById("show-code");
if (showCode) {
  try {
    showCode.checked = !sessionStorage.getItem("hide-code");
    showCode.onchange = () => sessionStorage.setItem("hide-code", showCode.checked ? "" : "yes");
  } catch {
    // A browser may forbid storage. The switch then works for this page alone.
  }
}

// A click on a figure shows it large, over the page. On a phone the reader can then drag it about.
addEventListener("click", event => {
  const figure = event.target.closest("a.figure img");
  if (!figure || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const dialog = Object.assign(document.createElement("dialog"), {className: "enlarged", ariaLabel: "The figure"});
  const large = figure.cloneNode();
  large.style = `min-width: ${figure.getAttribute("width")}px`;
  dialog.append(Object.assign(document.createElement("button"), {textContent: "Close"}), large);
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
});
