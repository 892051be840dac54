// Keys for the answer buttons, and a guard against one gesture answering two questions.
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select");
  if (event.repeat && !typing && (event.key.length === 1 || event.key === "Enter")) return event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || (typing && event.key !== "?")) return;
  const button = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
  if (button) {
    event.preventDefault();
    button.click();
  }
});

// The second half of a double click or tap can land on the next page.
addEventListener("click", (event) => {
  if (!event.target.closest("button")) return;
  const tapped = event.pointerType === "touch";
  if (event.detail > 1 || (tapped && Date.now() - sessionStorage.tapped < 350)) return event.preventDefault();
  if (tapped) sessionStorage.tapped = Date.now();
});

// A page restored by the Back button would show an answer that may have changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
