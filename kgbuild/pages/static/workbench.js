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
  if (!event.repeat) document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
  const turn = { "[": "prev", "]": "next" }[event.key];
  if (turn) document.querySelector(`[rel=${turn}]`)?.click();
});

// A second press while the first is under way would make the same correction twice.
addEventListener("submit", (event) => {
  if (event.target.method === "post" && document.querySelector("[aria-busy]")) event.preventDefault();
  else event.target.setAttribute("aria-busy", true);
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.removeAttribute("aria-busy");
});

addEventListener("change", ({ target }) => target.matches(".side select") && target.form.requestSubmit());

// Words selected in the sentence under review are the ones to add.
const sheet = document.querySelector(".sheet");
document.addEventListener("selectionchange", () => {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  if (!range || range.collapsed || !sheet?.contains(range.commonAncestorContainer)) return;
  const before = new Range();
  before.setStart(sheet, 0);
  before.setEnd(range.startContainer, range.startOffset);
  for (const form of document.querySelectorAll("form:has([name=near])")) {
    form.words.value = range.toString();
    form.near.value = [...before.toString()].length;
  }
});

// A long sentence and a side panel scroll by themselves, to the place that the page is about.
for (const mark of document.querySelectorAll("p > mark:first-of-type")) {
  mark.parentNode.scrollTop = mark.offsetTop - mark.parentNode.clientHeight / 2;
}
const side = document.querySelector(".side");
const current = [...(side?.querySelectorAll("[aria-current]") ?? [])].at(-1);
if (current) side.scrollTop = current.offsetTop - side.clientHeight / 2;
