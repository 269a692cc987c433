// A `<button data-copy>` copies the text of the element before it.

const CONFIRM_FOR = 1500;

document.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-copy]") : null;
  const source = button?.previousElementSibling;
  if (!button || !source) return;
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    // Some browsers keep the clipboard from sandboxed pages.
    getSelection()?.selectAllChildren(source);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), CONFIRM_FOR);
});
