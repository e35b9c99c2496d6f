// Selects a sentence or one of its terms, and draws its links. Offsets come from the server as
// attributes, and are never counted here, where a string's length is not in code points.
"use strict";

const reading = document.querySelector(".reading");
let selected = null;

function add(parent, tag, attributes = {}, text = "") {
  const isDrawn = tag === "svg" || parent instanceof SVGElement;
  const element = isDrawn
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function deselect() {
  for (const element of reading.querySelectorAll(".arrows, .inspector")) element.remove();
  for (const element of reading.querySelectorAll(".selected, .linked")) {
    element.classList.remove("selected", "linked");
  }
  for (const mark of selected?.sentence.querySelectorAll("[href]") ?? []) mark.tabIndex = -1;
  selected = null;
}

function draw(svg, link) {
  const frame = svg.getBoundingClientRect();
  const [a, b] = [link.from, link.to].map((mark) => {
    const box = mark.getClientRects()[0];
    return { x: box.left + box.width / 2 - frame.left, top: box.top - frame.top, bottom: box.bottom - frame.top };
  });
  const group = add(svg, "g", { class: link.modality });
  const x = (a.x + b.x) / 2;
  let y, tip, way;
  if (Math.abs(a.top - b.top) < 4) {
    const rise = 12 + Math.min(Math.abs(a.x - b.x) / 14, 20);
    [tip, way, y] = [b.top, 1, a.top - rise * 0.75];
    add(group, "path", { d: `M${a.x} ${a.top} C${a.x} ${a.top - rise} ${b.x} ${tip - rise} ${b.x} ${tip - 4}` });
  } else {
    way = a.top < b.top ? 1 : -1;
    const start = way > 0 ? a.bottom : a.top;
    tip = way > 0 ? b.top : b.bottom;
    // It turns in the gap beside the end that is not shared, where its label covers no word.
    const gap = 13 * way;
    y = link.to === selected.mark ? start + gap : tip - gap;
    add(group, "path", { d: `M${a.x} ${start} V${y - gap} C${a.x} ${y + gap / 2} ${b.x} ${y - gap / 2} ${b.x} ${y + gap} V${tip}` });
  }
  add(group, "path", { class: "head", d: `M${b.x} ${tip} l-3.5 ${-6 * way} h7z` });
  add(group, "text", { x, y: y + 4 }, link.label);
}

function select(sentence, mark = null) {
  deselect();
  selected = { sentence, mark };
  const prose = sentence.closest(".prose");
  const section = sentence.closest("section, .reading");
  const at = (offset) => section.querySelector(`[data-at="${offset}"]`);
  const links = JSON.parse(sentence.dataset.arrows)
    .map(([from, to, label, modality]) => ({ from: at(from), to: at(to), label, modality }))
    .filter(({ from, to }) => from && to && (!mark || [from, to].some((end) => end.dataset.at === mark.dataset.at)));
  const cards = reading.querySelectorAll(`[data-sentence="${sentence.id}"]`);
  for (const element of [sentence, prose, mark, ...cards]) element?.classList.add("selected");
  for (const each of sentence.querySelectorAll("[href]")) each.tabIndex = 0;

  const panel = add(prose, "div", { class: "inspector" });
  const list = add(panel, "ul");
  const svg = add(prose, "svg", { class: "arrows", "aria-hidden": true });
  const curves = new Map();
  for (const link of links) {
    const item = add(list, "li", { class: link.modality }, link.from.textContent);
    add(item, "small", {}, ` —${link.label}→ `);
    item.append(link.to.textContent);
    link.from.classList.add("linked");
    link.to.classList.add("linked");
    // Two terms share one curve, so that no label hides another.
    const pair = [link.from.dataset.at, link.to.dataset.at].sort().join();
    if (!curves.has(pair) || link.modality) curves.set(pair, link);
  }
  // All the links of a long sentence at once would hide its words.
  for (const link of mark || curves.size <= 12 ? curves.values() : []) {
    if (prose.contains(link.from) && prose.contains(link.to)) draw(svg, link);
  }
  if (!links.length) add(list, "li", { class: "muted" }, reading.dataset.noLinks);
  if (mark?.href) add(panel, "a", { href: mark.href }, reading.dataset.open.replace("%", () => mark.textContent));
  const { sheet, correct } = reading.dataset;
  if (sheet) add(panel, "a", { href: `${sheet}&at=${sentence.id.slice(1)}` }, correct);
}

function selectLinked() {
  const sentence = document.getElementById(location.hash.slice(1));
  if (!sentence?.matches(".sentence")) return;
  select(sentence);
  sentence.scrollIntoView({ block: "center" });
}

function isTyping(event) {
  return event.target.closest("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey;
}

if (matchMedia("(max-width: 900px)").matches) document.querySelector(".side")?.removeAttribute("open");

if (reading) {
  reading.addEventListener("click", (event) => {
    const mark = event.target.closest(".sentence .mark");
    const card = event.target.closest("a") ? null : event.target.closest(".card");
    const sentence = card ? document.getElementById(card.dataset.sentence) : event.target.closest(".sentence");
    // A second click follows a term's link, and a drag only selects text.
    if (!sentence || (mark && mark === selected?.mark) || event.ctrlKey || event.metaKey) return;
    if (!mark && !getSelection().isCollapsed) return;
    event.preventDefault();
    // The lines move apart for the links, but what was clicked stays under the pointer.
    const top = () => (mark ?? card ?? sentence).getBoundingClientRect().top;
    const before = top();
    select(sentence, mark);
    scrollBy(0, top() - before);
    history.replaceState(null, "", `#${sentence.id}`);
  });
  addEventListener("keydown", (event) => {
    if (isTyping(event)) return;
    const step = { j: 1, k: -1 }[event.key];
    if (event.key === "Escape") deselect();
    if (event.key === "Enter" && event.target.matches(".sentence")) event.target.click();
    if (step) {
      const sentences = [...reading.querySelectorAll(".pair:not([hidden]) .sentence")];
      const next = sentences[sentences.indexOf(selected?.sentence) + step];
      next?.click();
      next?.focus();
    }
  });
  addEventListener("resize", () => selected && select(selected.sentence, selected.mark));
  addEventListener("hashchange", selectLinked);
  addEventListener("load", selectLinked);
}
