// Moving a block of work on the timeline. Where it is let go, or Enter is pressed, it is pinned.
"use strict";

const STEP_MINUTES = 15;
const LEAST_DRAG_PIXELS = 5;
const minutesOf = (clock) => clock.slice(0, 2) * 60 + Number(clock.slice(3));
const clockOf = (minutes) => [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");

let moving; // the block, and how it stood

function take(block) {
  if (moving?.block === block) return;
  putBack();
  const [style, when] = [getComputedStyle(block), block.form.elements.when.value];
  const [top, height, hours] = ["--top", "--height", "--hours"].map((name) => Number(style.getPropertyValue(name)));
  moving = { block, when, top, room: hours - height, verb: block.value, start: minutesOf(when.slice(-5)), hour: block.offsetParent.clientHeight / hours };
  isHeld = true;
}

function place(minutes) {
  const { block, when, top, room, start } = moving;
  const to = top + (minutes - start) / 60;
  if (to < -0.01 || to > room + 0.01) return;
  block.style.setProperty("--top", to);
  block.classList.toggle("moving", minutes !== start);
  block.value = minutes === start ? moving.verb : "pin";
  block.querySelector("span").textContent = clockOf(minutes);
  block.form.elements.when.value = when.slice(0, -5) + clockOf(minutes);
}

function putBack() {
  if (moving) place(moving.start);
  moving = undefined;
  isHeld = false;
}

document.addEventListener("keydown", (event) => {
  const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") putBack();
  if (!way || !event.target.matches("[data-block]")) return;
  event.preventDefault();
  take(event.target);
  const steps = minutesOf(event.target.form.elements.when.value.slice(-5)) / STEP_MINUTES;
  place(((way > 0 ? Math.floor(steps) : Math.ceil(steps)) + way) * STEP_MINUTES);
});
document.addEventListener("focusout", (event) => event.target === moving?.block && !event.target.form.hasAttribute("aria-busy") && putBack());
document.addEventListener("pointerdown", (event) => {
  const block = event.target.closest("[data-block]");
  if (!block || event.button) return;
  take(block);
  moving.from = event.pageY;
  block.setPointerCapture(event.pointerId);
});
document.addEventListener("pointermove", (event) => {
  if (moving?.from === undefined || (!moving.isDragged && Math.abs(event.pageY - moving.from) < LEAST_DRAG_PIXELS)) return;
  moving.isDragged = true;
  place(Math.round((moving.start + ((event.pageY - moving.from) / moving.hour) * 60) / STEP_MINUTES) * STEP_MINUTES);
});
document.addEventListener("pointerup", (event) => {
  if (moving?.from === undefined) return;
  const { block, isDragged } = moving;
  moving.from = undefined;
  if (isDragged) lastPress = event; // the click that follows a drag is no click
  if (block.matches(".moving")) block.form.requestSubmit(block);
  else putBack();
});
document.addEventListener("pointercancel", putBack);
document.addEventListener("submit", (event) => event.submitter === moving?.block && later(putBack));
