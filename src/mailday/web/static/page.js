// Every page works without this. It adds the keyboard, forms that keep your place, and noticing new mail.
"use strict";

const POLL_MILLISECONDS = 3000;
const NOTICE_MILLISECONDS = 12000;
const main = () => document.querySelector("main");
const rows = () => [...document.querySelectorAll("[data-row]")];
const selected = () => document.activeElement.closest("[data-row]");

let pending = Promise.resolve(); // one request at a time, so that quick keys act in order
let typed = false;
let noticeTimer;

function later(work) {
  pending = pending.then(work).catch(() => {
    const toast = Object.assign(document.createElement("div"), { className: "toast fault" });
    toast.textContent = "Mailday is not answering. Start it again with `mailday web`.";
    showNotice([toast]);
  });
}

function showNotice(nodes) {
  const notice = document.getElementById("notice");
  notice.replaceChildren(...nodes);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.matches(":hover, :focus-within") || notice.replaceChildren(), NOTICE_MILLISECONDS);
}

async function parsed(response) {
  const page = new DOMParser().parseFromString((await response.text()).replace(/<style id="placing".*?>(.*?)<\/style>/s, "<template id='placing'>$1</template>"), "text/html");
  if (!page.getElementById("main")) throw new Error("refused");
  return page;
}

function swap(page) {
  const row = selected();
  const place = rows().indexOf(row);
  const entering = document.activeElement.matches("[data-entry]");
  document.getElementById("placing").textContent = page.getElementById("placing").content.textContent;
  main().replaceWith(page.getElementById("main"));
  typed = false;
  if (row) (rows().find((other) => other.dataset.row === row.dataset.row) ?? rows()[place] ?? rows().at(-1))?.focus({ preventScroll: true });
  if (entering) document.querySelector("[data-entry]")?.focus({ preventScroll: true });
}

async function post(fields) {
  const response = await fetch(main().dataset.root + "do", { method: "POST", body: new URLSearchParams(fields) });
  const page = await parsed(response);
  const notice = [...page.getElementById("notice").children];
  // After a refusal the page stays as it is, with what was typed.
  if (response.ok || !notice.length) swap(page);
  showNotice(notice);
}

async function submit(form, button) {
  form.setAttribute("aria-busy", "true");
  try {
    await post(new FormData(form, button));
  } finally {
    form.removeAttribute("aria-busy");
  }
}

async function poll() {
  const { root, here, version, live } = main().dataset;
  const inUse = () => typed || document.hidden || document.querySelector("details[open]") || !getSelection().isCollapsed || document.activeElement.matches("main :is(textarea, select, input:not([data-entry]))");
  if (live === undefined || inUse() || (await (await fetch(root + "version")).text()) === version) return;
  const page = await parsed(await fetch(root + here));
  if (!inUse()) swap(page);
}

function move(step) {
  const all = rows();
  all[Math.max(0, Math.min(all.indexOf(selected()) + step, all.length - 1))]?.focus();
}

function press(key) {
  const control = selected()?.querySelector(`[data-key="${key}"]`);
  return control?.form ? submit(control.form, control) : control?.click();
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  e: () => press("e"),
  s: () => press("s"),
  o: () => press("o"),
  u: () => post({ csrf: main().dataset.csrf, back: main().dataset.here, verb: "undo" }),
  a: () => document.querySelector("[data-entry]")?.focus(),
  "?": () => document.getElementById("keys").showModal(),
};

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details[open]")) menu.open = menu === except;
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if (event.key === "Escape") return typing ? event.target.blur() : closeMenus();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key] || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(event.key)) later(KEYS[event.key]);
});
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  later(() => event.target.isConnected && submit(event.target, event.submitter));
});
document.addEventListener("click", (event) => {
  closeMenus(event.target.closest("details"));
  if (event.target.closest("[data-keys]")) KEYS["?"]();
});
document.addEventListener("input", () => (typed = true));
setInterval(() => later(poll), POLL_MILLISECONDS);
