// Conveniences that need a script. Each stays hidden without one.

const printButton = document.querySelector("#print");
if (printButton) {
  printButton.hidden = false;
  printButton.addEventListener("click", () => print());
}

// Typing narrows a long list of answers, and Enter takes the only one that is left.
const narrowing = document.querySelector("#narrow");
if (narrowing) {
  const field = narrowing.querySelector("input"), options = [...document.querySelectorAll("#answer button")].slice(0, -1);
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
  const left = () => options.filter((option) => folded(option.value).includes(folded(field.value)));
  narrowing.hidden = false;
  if (matchMedia("(pointer: fine)").matches) field.focus({ preventScroll: true });
  field.addEventListener("input", () => {
    const shown = left();
    options.forEach((option) => (option.hidden = !shown.includes(option)));
    narrowing.querySelector("p").hidden = shown.length > 0;
  });
  field.addEventListener("keydown", (event) => {
    const exact = left().filter((option) => folded(option.value) === folded(field.value));
    const meant = exact.length ? exact : left();
    if (event.key === "Enter" && !event.repeat && meant.length === 1) meant[0].click();
  });
}

// The start page offers to continue. The address is kept in this browser, and only until there is a result.
const KEPT = `unfinished ${new URL(".", document.currentScript.src).pathname}`;
const unfinished = document.querySelector("[data-unfinished]"), offer = document.querySelector("#continue");
if (unfinished) localStorage[KEPT] = new URL(unfinished.dataset.unfinished, location).pathname;
if (document.querySelector("[data-finished]") && location.pathname.startsWith(localStorage[KEPT])) delete localStorage[KEPT];
if (offer && localStorage[KEPT]) {
  offer.querySelector("a").href = localStorage[KEPT];
  offer.hidden = false;
}
