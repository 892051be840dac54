// Conveniences only: every page works without them, and the server does all the reasoning.

document.documentElement.classList.add("scripted");
const SCOPE = document.querySelector("header").dataset.scope;
const on = (type, selector, handle) => addEventListener(type, (event) => {
  const found = event.target.closest?.(selector);
  if (found) handle(event, found);
});

// What is typed stays in this browser until the server says that it has it.
const address = new URL(location), sent = address.searchParams.get("sent");
for (const key of Object.keys(localStorage)) {
  if (sent && key.startsWith("typed ") && new URLSearchParams(localStorage[key]).get("edit") === sent) delete localStorage[key];
}
if (sent || address.searchParams.has("notice")) {
  ["sent", "notice"].forEach((name) => address.searchParams.delete(name));
  history.replaceState(null, "", address);
}

const typing = document.querySelector("form.typing");
const TYPED = typing && `typed ${SCOPE} ${typing.getAttribute("action")}`;
const asText = (form, button) => new URLSearchParams(new FormData(form, button)).toString();
const asShown = typing && asText(typing), wasRefused = typing?.hasAttribute("data-refused");
const untouched = wasRefused ? "" : asShown;
const isTyped = () => Boolean(typing) && asText(typing) !== untouched;

function markSigns(within) {
  for (const sign of within.querySelectorAll(".sign")) {
    const given = sign.querySelectorAll(".chip :checked, input[type=text], select:only-child, .often");
    sign.classList.toggle("said", [...given].some((control) => control.value));
  }
}

function noteTyping() {
  if (isTyped()) localStorage[TYPED] = asText(typing);
  else delete localStorage[TYPED];
  document.querySelector(".actions [data-discard]")?.toggleAttribute("hidden", !isTyped());
  document.documentElement.classList.toggle("typed", isTyped());
  markSigns(typing);
}

if (typing && untouched && localStorage[TYPED]) {
  const kept = new URLSearchParams(localStorage[TYPED]);
  for (const control of typing.querySelectorAll("input[name], select, textarea")) {
    if (control.type === "checkbox" || control.type === "radio") control.checked = kept.getAll(control.name).includes(control.value);
    else if (kept.has(control.name) && (control.type !== "hidden" || ["edit", "seen"].includes(control.name))) control.value = kept.get(control.name);
  }
  typing.querySelector(".restored").hidden = false;
}
if (typing) noteTyping();
on("input", "form.typing", noteTyping);
on("click", "[data-discard]", (event) => {
  event.preventDefault();
  delete localStorage[TYPED];
  location.replace(location.pathname + location.search);
});

// Leaving a page applies what was typed on it, unless just that has been refused. Then it waits for a return.
on("click", "a[href]:not([data-discard], [data-try], [target])", (event, link) => {
  if (!isTyped() || !document.querySelector(".draft") || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (wasRefused && asText(typing) === asShown) return;
  event.preventDefault();
  typing.querySelector("input[name=then]").value = link.getAttribute("href");
  typing.requestSubmit();
  typing.querySelector("input[name=then]").value = "";
});

document.querySelector("#rest-no")?.removeAttribute("hidden");
on("click", "#rest-no", () => {
  typing.querySelectorAll(".sign select:only-child").forEach((select) => (select.value ||= "no"));
  noteTyping();
});

on("change", "input[type=file]", (event, input) => {
  input.setCustomValidity(input.files[0]?.size > input.dataset.most ? input.dataset.tooLarge : "");
  input.reportValidity();
});

// Keys: / finds a question, Enter goes to it, and Ctrl+Enter applies and goes on.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const showFinders = (within) => within.querySelectorAll(".find").forEach((field) => (field.hidden = false));
showFinders(document);
(document.getElementById(decodeURIComponent(location.hash.slice(1))) ?? document.querySelector(".find[data-focus]"))?.focus();
on("input", ".find", (event, field) => {
  for (const sign of field.parentElement.querySelectorAll(".sign")) {
    const isFound = folded(sign.querySelector(".words > *").textContent).includes(folded(field.value));
    sign.toggleAttribute("data-passed", !isFound);
    sign.hidden = !isFound && !(sign.matches(".said") && field.parentElement.querySelectorAll(".said").length < 9);
  }
});
addEventListener("keydown", (event) => {
  const form = event.target.closest("form") ?? typing;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && form) {
    event.preventDefault();
    form.requestSubmit(form.querySelector("[data-onward]") ?? form.querySelector("button"));
  } else if (event.key === "Enter" && event.target.matches(".find")) {
    event.preventDefault();
    event.target.parentElement.querySelector(".sign:not([data-passed]) .controls [id]")?.focus();
  } else if (event.key === "/" && (!event.target.matches("input[type=text], textarea") || event.target.closest(".sign"))) {
    const field = form?.querySelector(".find");
    if (field) event.preventDefault();
    field?.focus();
    field?.select();
  }
});

// The panel shows the content of three other pages.
const TRIED = `tried ${SCOPE}`;
const panel = (name) => document.querySelector(`[data-panel=${name}] > div`);

async function show(box, from, part = "#content") {
  const asked = (box.asked = Symbol());
  box.setAttribute("aria-busy", true);
  const page = await fetch(from).then((response) => response.text()).catch(() => "");
  if (box.asked !== asked) return;
  const parsed = new DOMParser().parseFromString(page, "text/html");
  const content = parsed.querySelector(part) ?? parsed.querySelector("[role=alert]");
  // The page may have the same questions, and a label must lead to its own control.
  content?.querySelectorAll(".sign [id], .sign [for]").forEach((each) => (each.htmlFor ? (each.htmlFor += " tried") : (each.id += " tried")));
  box.replaceChildren(...(content ?? document.querySelector("#failed").content.cloneNode(true)).childNodes);
  box.removeAttribute("aria-busy");
  showFinders(box);
}

function tryAnswers(from, onlyTheResult) {
  sessionStorage[TRIED] = from;
  return onlyTheResult ? show(panel("try").querySelector("#tried"), from, "#tried") : show(panel("try"), from);
}

for (const section of document.querySelectorAll("[data-panel]")) {
  const name = section.dataset.panel, box = panel(name), own = box.querySelector("a").getAttribute("href");
  const load = () => {
    if (box.asked || !section.open) return;
    box.replaceChildren(document.querySelector("#waiting").content.cloneNode(true));
    show(box, (name === "try" && sessionStorage[TRIED]) || own);
  };
  section.open = !localStorage[`closed ${name}`];
  section.addEventListener("toggle", () => {
    localStorage[`closed ${name}`] = section.open ? "" : "yes";
    load();
  });
  load();
}
on("change", "aside .trial .sign", (event) => {
  markSigns(event.target.form);
  tryAnswers(`try?${asText(event.target.form)}`, true);
});
on("submit", "aside .trial", (event, form) => {
  event.preventDefault();
  tryAnswers(`try?${asText(form, event.submitter)}`, !event.submitter?.name);
});
on("click", "[data-try]", async (event, link) => {
  if (!panel("try")) return;
  event.preventDefault();
  const shown = tryAnswers(link.getAttribute("href"));
  panel("try").parentElement.open = true;
  await shown;
  panel("try").parentElement.scrollIntoView({ block: "nearest" });
});
