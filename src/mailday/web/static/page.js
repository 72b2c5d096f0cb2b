// Forms that keep your place, and noticing what has changed. Every page can be read and used without this.
"use strict";

const POLL_MILLISECONDS = 3000;
const HURRIED_MILLISECONDS = 500;
const NOTICE_MILLISECONDS = 12000;
const LONG_NOTICE = 160; // characters: it stays until it is closed
const TYPING_MILLISECONDS = 1500;
const DOUBLE_CLICK = { milliseconds: 500, pixels: 10 };
const UNDO_MILLISECONDS = 15 * 60 * 1000;
const main = () => document.querySelector("main");
const rows = () => [...document.querySelectorAll("[data-row]")];
const picks = () => [...document.querySelectorAll(".pick :checked")];
const selected = () => document.activeElement.closest("[data-row]");

let pending = Promise.resolve(); // one request at a time, so that quick keys act in order
let lastTyped = 0;
let lastPress;
let isHeld = false; // by a block that is being moved
let isByPointer = false;
let lastPlace = -1; // of the row that was last in focus
let noticeTimer;

class Refusal extends Error {}

function later(work) {
  return (pending = pending.then(work).catch((error) => {
    say(error instanceof Refusal ? error.message : "Mailday is not answering. What you typed is kept. Start it again with `mailday web`.", "fault lost");
  }));
}

function say(text, style = "") {
  showNotice(Object.assign(document.createElement("div"), { className: `toast ${style}`, textContent: text }));
}

function showNotice(toast) {
  const notice = document.getElementById("notice");
  notice.replaceChildren(...(toast ? [toast] : []));
  clearTimeout(noticeTimer);
  const number = toast?.querySelector("[name=number]")?.value;
  if (number) keepUndoable([...undoable(), { number, at: Date.now() }]);
  if (toast && !toast.matches(".fault") && toast.textContent.length < LONG_NOTICE) noticeTimer = setTimeout(() => notice.matches(":hover, :focus-within") || notice.replaceChildren(), NOTICE_MILLISECONDS);
}

// The decisions that were made in this tab, a short while ago.
const undoable = () => JSON.parse(sessionStorage.undoable ?? "[]").filter((one) => Date.now() - one.at < UNDO_MILLISECONDS);
const keepUndoable = (list) => (sessionStorage.undoable = JSON.stringify(list));

async function parsed(response) {
  const text = (await response.text()).replace(/<style id="placing".*?>(.*?)<\/style>/s, "<template id='placing'>$1</template>");
  const page = new DOMParser().parseFromString(text, "text/html");
  if (page.getElementById("main")) return page;
  throw response.status < 500 ? new Refusal(page.querySelector("p")?.textContent) : new Error();
}

// After a key has acted on a row, the next row takes the focus. Nothing else moves it to another row.
function swap(page, movesOn) {
  const [old, fresh, active] = [main(), page.getElementById("main"), document.activeElement];
  const [row, place, key] = [selected()?.dataset.row, rows().indexOf(selected()), keyOf(active)];
  const caret = [active.selectionStart, active.selectionEnd];
  const isSamePage = old.className === fresh.className;
  for (const fold of isSamePage ? old.querySelectorAll("details.fold[open]") : []) page.getElementById(fold.id)?.setAttribute("open", "");
  const picked = picks().map((box) => box.value);
  for (const box of fresh.querySelectorAll(".pick input")) box.checked = picked.includes(box.value);
  if (old.querySelector("#selecting:checked")) page.getElementById("selecting")?.setAttribute("checked", "");
  if (isSamePage) carrySecrets(old, fresh);
  else document.querySelector(".side").replaceWith(page.querySelector(".side"));
  document.getElementById("placing").textContent = page.getElementById("placing").content.textContent;
  document.title = page.title;
  old.replaceWith(fresh);
  history.replaceState(null, "", fresh.dataset.root + fresh.dataset.here.replace(/\?$/, ""));
  restoreTyped();
  const again =
    (row && (rows().find((other) => other.dataset.row === row) ?? (movesOn && (rows()[place] ?? rows().at(-1))))) ||
    (active.dataset.block && [...fresh.querySelectorAll("[data-block]")].find((one) => one.dataset.block.includes(active.dataset.block.split(" ")[0]))) ||
    (key && [...fresh.querySelectorAll("input, textarea, select, button")].find((one) => keyOf(one) === key && one.type !== "hidden" && (one.type !== "submit" || one.value === active.value))) ||
    (old.contains(active) && ([...fresh.querySelectorAll("a")].find((one) => one.href === active.href) ?? fresh));
  if (again) again.focus({ preventScroll: true });
  if (typeof again?.selectionStart === "number" && typeof caret[0] === "number") again.setSelectionRange(...caret);
  if (!isSamePage) scrollTo(0, 0);
}

// A refusal leaves the page as it is. It is told beside the field, where there is one.
function refuse(form, toast) {
  const text = toast?.querySelector("span");
  if (!text || !form?.dataset.name || form.id === "several") return showNotice(toast);
  const error = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
  error.append(...text.childNodes);
  form.append(error);
  error.scrollIntoView({ block: "nearest" });
  showNotice(null);
}

async function post(fields, form) {
  form?.querySelector(".error")?.remove();
  const body = new URLSearchParams(fields);
  const response = await fetch(main().dataset.root + "do", { method: "POST", body });
  const page = await parsed(response);
  const toast = page.querySelector("#notice .toast");
  if (body.get("verb") === "undo") keepUndoable(undoable().filter((one) => one.number !== body.get("number")));
  if (response.status === 404 && response.redirected) return location.assign(main().dataset.root); // its record is no more
  if (!response.ok) return toast ? refuse(form, toast) : say(page.querySelector("main [role=alert]:not(.warning)").textContent, "fault");
  // What was typed while the answer was on its way is kept.
  const isAsSent = form && [...new FormData(form)].every(([name, value]) => body.getAll(name).includes(value));
  if (isAsSent && body.get("verb") !== "show") form.reset();
  if (isAsSent && !(body.get("verb") === "show" && form.matches(".editor"))) forgetTyped(form);
  if (form?.id === "several") unpick();
  swap(page, !isByPointer);
  showNotice(toast);
  return true;
}

function unpick() {
  for (const box of document.querySelectorAll(".pick input, #selecting")) box.checked = false;
}

// The box is empty at once, for the next thing. A refusal puts the words back.
function add(form, button) {
  const [fields, box] = [new FormData(form, button), () => document.querySelector("[name=words][data-entry]")];
  const words = box().value;
  box().value = "";
  keepTyped(box());
  later(async () => {
    let isAdded;
    try {
      isAdded = await post(fields, box().form);
    } finally {
      if (!isAdded) (box().value = `${words} ${box().value}`.trim()), keepTyped(box());
    }
  });
}

async function upload(form) {
  const files = [...(form.querySelector("[type=file]")?.files ?? [])];
  const names = files.map((file) => file.name);
  for (const [place, file] of files.entries()) {
    say(`Sending ${file.name} (${place + 1} of ${files.length})…`);
    const address = `${main().dataset.root}upload?${new URLSearchParams({ name: names[place] })}`;
    const response = await fetch(address, { method: "POST", headers: { "X-CSRF": main().dataset.csrf }, body: file });
    if (!response.ok) throw new Refusal(response.status === 400 ? await response.text() : "That was refused. Reload the page.");
  }
  if (form.elements.sent) form.elements.sent.value = names.join("\n");
}

async function submit(form, button) {
  form.setAttribute("aria-busy", "true");
  try {
    await upload(form);
    await post(new FormData(form, button), form);
  } finally {
    form.removeAttribute("aria-busy");
  }
}

const isInUse = () =>
  isHeld || document.hidden || Date.now() - lastTyped < TYPING_MILLISECONDS || document.querySelector("main :is(.menu[open], form[aria-busy], select:focus)") || (!getSelection().isCollapsed && !document.activeElement.matches("input, textarea"));

async function poll() {
  const { root, here, version, live } = main().dataset;
  if (live === undefined || isInUse()) return;
  const response = await fetch(root + "version");
  if (!response.ok) await parsed(response);
  document.querySelector(".toast.lost")?.remove();
  if ((await response.text()) === version) return;
  const fresh = await fetch(root + here);
  if (fresh.status === 404) return location.assign(root);
  const page = await parsed(fresh);
  if (isInUse()) return;
  swap(page, false);
  if (page.querySelector(".toast")) showNotice(page.querySelector(".toast"));
}

function pollSoon() {
  let waited = 0;
  const timer = setInterval(() => {
    waited += HURRIED_MILLISECONDS;
    if (waited < POLL_MILLISECONDS && !("hurry" in main().dataset)) return;
    clearInterval(timer);
    later(poll).then(pollSoon);
  }, HURRIED_MILLISECONDS);
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

// The second half of a double click would land on whatever has slid under the pointer.
function isEcho(event) {
  const isNear = lastPress && Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) < DOUBLE_CLICK.pixels;
  if (event.detail && isNear && event.timeStamp - lastPress.timeStamp < DOUBLE_CLICK.milliseconds) return true;
  if (event.detail && event.target.closest("button")?.form?.method === "post" && event.target.closest("button").type === "submit") lastPress = event;
}

document.addEventListener("click", (event) => {
  if (isEcho(event)) return event.preventDefault();
  const on = (selector) => event.target.closest(selector);
  closeMenus(on(".menu"));
  if (on("[data-row]")) sessionStorage[`row ${main().dataset.here}`] = `${on("[data-row]").dataset.row} ${rows().indexOf(on("[data-row]"))}`;
  if (on("[data-close]")) showNotice(null);
  if (on("[data-keys]")) document.getElementById("keys").showModal();
  if (on("[data-leaves]")) sessionStorage.clear();
  if (on("[data-back]") && document.referrer.startsWith(location.origin) && history.length > 1) event.preventDefault(), history.back();
  if (on("[data-discard]")) forgetTyped(on("form")), location.assign(main().dataset.root + main().dataset.here);
  if (on("[data-all]")) for (const box of document.querySelectorAll(".pick input")) box.checked = true;
  if (on("#selecting:not(:checked)")) unpick();
});
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "get") forgetTyped(form);
  if (form.method !== "post" || event.submitter?.matches("[data-leaves]")) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  if (event.submitter?.value === "add") return add(form, event.submitter);
  form.setAttribute("aria-busy", "true"); // no redrawing may take it away while it waits
  later(() => submit(form, event.submitter));
});
document.addEventListener("input", (event) => {
  lastTyped = Date.now();
  if (event.target.matches("[data-entry]")) document.querySelector("[data-preview]")?.remove(); // it was of other words
});
document.addEventListener("pointerdown", () => (isByPointer = true));
document.addEventListener("keydown", () => (isByPointer = false));
document.addEventListener("focusin", () => selected() && (lastPlace = rows().indexOf(selected())));
document.addEventListener("toggle", (event) => event.target.matches(".menu[open]") && event.target.lastElementChild.scrollIntoView({ block: "nearest" }), true);
document.addEventListener("visibilitychange", () => later(poll));
addEventListener("pageshow", () => {
  restoreTyped();
  unpick();
  if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  const [row, place] = (sessionStorage[`row ${main().dataset.here}`] ?? " -1").split(" ");
  lastPlace = Number(place);
  rows().find((one) => one.dataset.row === row)?.focus();
});
showNotice(document.querySelector(".toast"));
pollSoon();
