// Keys, branches of the class tree, and buttons that show that the server is at work.
"use strict";

document.addEventListener("toggle", async ({ target }) => {
  const address = target.dataset.more;
  if (!address || !target.open) return;
  delete target.dataset.more;
  const response = await fetch(address).catch(() => null);
  if (response?.ok) target.insertAdjacentHTML("beforeend", await response.text());
  else target.dataset.more = address;
}, true);

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  if (isTyping(event)) return;
  if (event.key === "/") {
    event.preventDefault();
    [...document.querySelectorAll("[type=search]")].at(-1).focus();
  }
  const turn = { "[": "prev", "]": "next" }[event.key];
  if (turn) document.querySelector(`[rel=${turn}]`)?.click();
});

addEventListener("submit", ({ target }) => target.setAttribute("aria-busy", true));
addEventListener("pageshow", () => {
  for (const form of document.forms) form.removeAttribute("aria-busy");
});

// A side panel scrolls by itself, to the place that the page shows.
const side = document.querySelector(".side");
const current = [...(side?.querySelectorAll("[aria-current]") ?? [])].at(-1);
if (current) side.scrollTop = current.offsetTop - side.clientHeight / 2;
