// Filters the report by words and by modality. A term's link is `#q=TERM`.

const filter = document.getElementById("filter");
const fold = (text) => text.normalize("NFKC").toLowerCase();
const pairs = [...reading.querySelectorAll(".pair")].map((pair) => [pair, fold(pair.textContent)]);

function narrow() {
  const words = fold(filter.q.value).split(/\s+/).filter(Boolean);
  const modality = new FormData(filter).get("modality");
  for (const [pair, text] of pairs) {
    const cards = [...pair.querySelectorAll(".card")];
    for (const card of cards) card.hidden = modality && card.dataset.modality !== modality;
    pair.hidden = !words.every((word) => text.includes(word)) || (modality && cards.every((card) => card.hidden));
  }
  // A heading stays if text is left before the next one.
  const isFiltered = words.length || modality;
  let isNeeded = false;
  for (const element of [...reading.querySelectorAll(".pair, .heading")].reverse()) {
    if (element.matches(".pair")) isNeeded ||= !element.hidden;
    else if (element.matches("h1")) element.hidden = isFiltered && !element.parentNode.querySelector(".pair:not([hidden])");
    else [element.hidden, isNeeded] = [isFiltered && !isNeeded, false];
  }
  document.getElementById("nothing").hidden = pairs.some(([pair]) => !pair.hidden);
}

function follow() {
  const q = new URLSearchParams(location.hash.slice(1)).get("q");
  filter.reset();
  filter.q.value = q ?? "";
  narrow();
  if (q) scrollTo(0, 0);
  else selectLinked();
}

filter.addEventListener("input", narrow);
filter.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", follow);
if (location.hash) follow();
