// Copying code, scrolling by keyboard, and printing.

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", async () => {
    const code = /** @type {Element} */ (button.nextElementSibling);
    try {
      await navigator.clipboard.writeText(`${code.textContent}\n`);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// What scrolls sideways must be within reach of the keyboard.
const overflows = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});
for (const box of document.querySelectorAll("pre, .scroll, span.long, .table-scroll, .detail")) overflows.observe(box);

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("main details:not([open], .explorer *)");
  const toggle = () => closed.forEach((details) => details.toggleAttribute("open"));
  toggle();
  addEventListener("afterprint", toggle, { once: true });
});
