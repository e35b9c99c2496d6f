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

// Returns the part of the line that lies between two lines of text, where a label covers no word.
function draw(svg, link) {
  const frame = svg.getBoundingClientRect();
  const [a, b] = [link.from, link.to].map((mark) => {
    const box = mark.getClientRects()[0];
    return { x: box.left + box.width / 2 - frame.left, top: box.top - frame.top, bottom: box.bottom - frame.top };
  });
  const group = add(svg, "g", { class: link.modality });
  const path = (d, attributes = {}) => add(group, "path", { d, ...attributes });
  const way = b.top > a.top - 4 ? 1 : -1;
  const tip = way > 0 ? b.top : b.bottom;
  path(`M${b.x} ${tip} l-3.5 ${-6 * way} h7z`, { class: "head" });
  if (Math.abs(a.top - b.top) < 4) {
    const y = tip - 12 - Math.min(Math.abs(a.x - b.x) / 14, 20);
    return path(`M${a.x} ${a.top} C${a.x} ${y} ${b.x} ${y} ${b.x} ${tip - 4}`);
  }
  // It turns beside the end that is not the selected term's, so that lines fan out.
  const start = way > 0 ? a.bottom : a.top;
  const gap = 13 * way;
  const y = link.to === selected.mark ? start + gap : tip - gap;
  path(`M${a.x} ${start} V${y - gap} M${b.x} ${y + gap} V${tip}`);
  return path(`M${a.x} ${y - gap} C${a.x} ${y + gap / 2} ${b.x} ${y - gap / 2} ${b.x} ${y + gap}`);
}

// Slides a label along its curve until it is clear of those before it.
function label(svg, link, curve) {
  const taken = [...svg.querySelectorAll("text")].map((text) => text.getBBox());
  const text = add(svg, "text", { class: link.modality }, link.label);
  for (const share of [0.5, 0.38, 0.62, 0.26, 0.74, 0.15, 0.85]) {
    const { x, y } = curve.getPointAtLength(share * curve.getTotalLength());
    text.setAttribute("x", x);
    text.setAttribute("y", y + 4);
    const a = text.getBBox();
    const isApart = (b) => a.x > b.x + b.width + 6 || b.x > a.x + a.width + 6 || Math.abs(a.y - b.y) > 12;
    if (taken.every(isApart)) return;
  }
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
  const drawn = [...(mark || curves.size <= 12 ? curves.values() : [])]
    .filter((link) => prose.contains(link.from) && prose.contains(link.to))
    .map((link) => [link, draw(svg, link)]);
  for (const [link, curve] of drawn.sort((a, b) => a[1].getTotalLength() - b[1].getTotalLength())) label(svg, link, curve);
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
