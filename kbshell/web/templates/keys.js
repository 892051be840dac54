const SCRIPT = document.currentScript.src;

// Keys for the answer buttons. One that is held down answers only once.
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select, textarea");
  if (event.repeat && !typing && (event.key.length === 1 || event.key === "Enter")) return event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || (typing && event.key !== "?")) return;
  const buttonFor = (key) => [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts") === key.toLowerCase());
  // A letter of another alphabet than the page's stands for the Latin one on the same key.
  const isOtherLetter = /^(?!\p{Script=Latin})\p{L}$/u.test(event.key);
  const button = buttonFor(event.key) ?? (isOtherLetter && buttonFor(event.code.replace("Key", "")));
  if (button) {
    event.preventDefault();
    button.click();
  }
});

// The second half of a double click or tap can land on the next page. Browsers count clicks across pages, but not
// taps. So a tap is dropped if it comes soon after one on a link or a button, and near it.
const DOUBLE_TAP_MS = 600, DOUBLE_TAP_PIXELS = 100;  // Twice Android's time, for slower hands, and its distance.
const timeOf = (event) => performance.timeOrigin + event.timeStamp;  // When it happened, however busy the page was.
let pressed = null;
addEventListener("pointerdown", (event) => {
  pressed = event.pointerType === "mouse" ? null : { time: timeOf(event), x: event.clientX, y: event.clientY };
});
addEventListener("click", (event) => {
  const tap = pressed;
  pressed = null;
  if (!event.target.closest("a, button")) return;
  if (!tap) return event.detail > 1 && event.preventDefault();
  const last = JSON.parse(sessionStorage.lastTap ?? "{}");
  const near = Math.hypot(tap.x - last.x, tap.y - last.y) < DOUBLE_TAP_PIXELS;
  if (near && Math.abs(tap.time - last.time) < DOUBLE_TAP_MS) event.preventDefault();
  sessionStorage.lastTap = JSON.stringify({ ...tap, time: timeOf(event) });
});

// A refusal is shown once. Reloading, or coming back later, shows the question as it then stands.
if (/^\?(refused|last)=/.test(location.search)) history.replaceState(null, "", location.pathname);

// Behind a proxy, this tells the server which posts are from its own pages: see guard.py.
addEventListener("submit", () => {
  document.cookie = `kbshell-origin=${location.origin}; path=${new URL(".", SCRIPT).pathname}; samesite=strict`;
});

// A page restored by the Back button would show an answer that may have changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
