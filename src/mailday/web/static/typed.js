// What was typed and not yet sent outlives every redrawing, and leaving the page. It is kept for this tab alone.
"use strict";

const SECRET = "[type=password], [type=file], [data-secret]";
const isBox = (field) => field.type === "checkbox";
const pageName = () => document.querySelector("main").className;
const keyOf = (field) => field.form?.dataset.name && !field.matches(".pick input") && `${pageName()} ${field.form.dataset.name}|${field.name}`;
const valueOf = (field) => (isBox(field) ? String(field.checked) : field.value);
const defaultOf = (field) => (isBox(field) ? String(field.defaultChecked) : field.options ? ([...field.options].find((one) => one.defaultSelected) ?? field.options[0]).value : field.defaultValue);
const keepable = () => [...document.querySelectorAll("main :is(input, textarea, select)")].filter((field) => keyOf(field) && !field.matches(SECRET));

function keepTyped(field) {
  if (!keyOf(field) || field.matches(SECRET)) return;
  // An edit of a file also keeps the version that it began from.
  for (const one of [field, ...field.form.querySelectorAll("[data-with-text]")]) {
    if (valueOf(field) === defaultOf(field)) sessionStorage.removeItem(keyOf(one));
    else sessionStorage.setItem(keyOf(one), valueOf(one));
  }
}

function forgetTyped(form) {
  const start = `${pageName()} ${form.dataset.name}|`;
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(start)) sessionStorage.removeItem(key);
}

function restoreTyped() {
  for (const field of keepable()) {
    const kept = sessionStorage.getItem(keyOf(field));
    if (kept === null) continue;
    if (isBox(field)) field.checked = kept === "true";
    else field.value = kept;
    field.closest("details.fold")?.setAttribute("open", "");
  }
}

// Secrets are never stored, so they are handed from the old page to the new.
function carrySecrets(from, to) {
  for (const field of from.querySelectorAll(SECRET)) {
    if (field.value) [...to.querySelectorAll(SECRET)].find((other) => keyOf(other) === keyOf(field))?.replaceWith(field);
  }
}

document.addEventListener("input", (event) => keepTyped(event.target));
