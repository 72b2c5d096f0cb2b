// The keyboard.
"use strict";

function move(step) {
  const all = rows();
  closeMenus();
  all[Math.max(0, Math.min(selected() ? all.indexOf(selected()) + step : lastPlace, all.length - 1))]?.focus();
}

// With rows selected, a key acts on those.
function press(key) {
  const several = picks().length && document.querySelector(`#several [data-key="${key}"]`);
  const control = several || selected()?.querySelector(`[data-key="${key}"]`);
  if (!control) return say(selected() ? "That key does nothing on this row." : "Choose a row first, with j or k.");
  return control.form ? submit(control.form, control) : control.click();
}

function undo() {
  const { csrf, here } = main().dataset;
  const last = undoable().at(-1);
  return last ? post({ csrf, back: here, verb: "undo", number: last.number }) : say("You have done nothing here just now. Earlier decisions are under History.");
}

function openMenu() {
  const menu = selected()?.querySelector(".menu");
  menu?.setAttribute("open", "");
  menu?.querySelector("input:not([type=hidden]), button").focus();
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  e: () => press("e"),
  t: () => press("t"),
  s: () => press("s"),
  o: () => press("o"),
  ".": openMenu,
  x: () => selected()?.querySelector(".pick input")?.click(),
  b: () => document.querySelector(selected() ? `[data-block~="${selected().dataset.row}"]` : "[data-block]")?.focus(),
  u: undo,
  a: () => document.querySelector("[data-entry]")?.focus(),
  "?": () => document.getElementById("keys").showModal(),
};
const AT_ONCE = ".ab?"; // the keys that follow these are meant for what they open

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (event.key === "Escape") {
    const row = selected();
    if (!document.querySelector(".menu[open]")) unpick();
    closeMenus();
    return row ? row.focus() : isTyping && event.target.blur();
  }
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key] || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (AT_ONCE.includes(event.key)) KEYS[event.key]();
  else if (!event.repeat || "jk".includes(event.key)) later(KEYS[event.key]);
});
