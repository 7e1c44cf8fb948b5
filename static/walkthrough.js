// Reads out the number under the pointer in a vector's strip.
for (const figure of document.querySelectorAll(".vector")) {
  const strip = figure.querySelector("svg");
  const reading = figure.querySelector(".reading");
  if (!strip || !reading) continue;
  const values = (figure.getAttribute("data-values") ?? "").split(" ").map(Number);
  const { width: columns, height: rows } = strip.viewBox.baseVal;

  /** @param {PointerEvent} event */
  const read = (event) => {
    const box = strip.getBoundingClientRect();
    const column = Math.floor(((event.clientX - box.left) / box.width) * columns);
    const row = Math.floor(((event.clientY - box.top) / box.height) * rows);
    const index = row * columns + column;
    const value = values[index];
    reading.textContent = value === undefined ? "" : `number ${index}: ${value.toFixed(5).replace("-", "−")}`;
  };
  strip.addEventListener("pointermove", read);
  strip.addEventListener("pointerdown", read);
  strip.addEventListener("mouseleave", () => (reading.textContent = ""));
}
