// Sorting tables, and starting the page's list of questions. Every page reads without this script.
/* global Helpers, ListPanel, PageView, RunPair */

(() => {
  const { all } = Helpers;

  /**
   * A cell's number if it starts with one, with seconds as milliseconds; else its text.
   * @param {HTMLTableCellElement | undefined} cell
   */
  function sortKey(cell) {
    const text = (cell?.dataset.value ?? cell?.textContent ?? "").trim();
    const [, digits, unit] = /^([−+-]?[\d,]*\.?\d+)( s\b)?(?![\w-])/.exec(text) ?? [];
    return digits ? Number(digits.replace("−", "-").replaceAll(",", "")) * (unit ? 1000 : 1) : text;
  }

  /** @param {HTMLTableElement} table @param {number} position Among the page's sortable tables. */
  function makeSortable(table, position) {
    const body = table.tBodies[0];
    if (!body || body.rows.length < 4) return;
    const [part, unsorted] = [`order${position ? position + 1 : ""}`, [...body.rows]];
    const headings = /** @type {HTMLTableCellElement[]} */ (all(table, "thead tr:last-child th"));
    const keys = headings.map((heading) => (heading.firstChild?.textContent ?? "").trim());
    headings.forEach((heading, column) => Helpers.addSortButton(heading, part, keys[column]));
    let drawn = "";
    PageView.watch(() => {
      if (drawn === PageView.get(part)) return;
      drawn = PageView.get(part);
      const signs = keys.map((key) => Helpers.sortSign(part, key));
      headings.forEach((heading, column) => Helpers.markSorted(heading, signs[column]));
      const column = signs.findIndex(Boolean);
      const rows = unsorted.map((row) => ({ row, key: column < 0 ? 0 : sortKey(row.cells[column]) }));
      const sign = signs[column] ?? 0;
      rows.sort(({ key: a }, { key: b }) => {
        if (typeof a === "number") return typeof b === "number" ? sign * (a - b) : -1;
        return typeof b === "number" ? 1 : sign * a.localeCompare(b, "en", { numeric: true });
      });
      body.append(...rows.map(({ row }) => row));
    });
  }

  /** @param {HTMLElement} box */
  function releaseIfItFits(box) {
    function update() {
      const fits = box.classList.toggle("fits", (box.querySelector("table")?.offsetWidth ?? 0) <= box.offsetWidth);
      box.classList.toggle("wide", !fits);
    }
    update();
    addEventListener("resize", update);
  }

  all(document, ".tall").forEach(releaseIfItFits);
  /** @type {HTMLTableElement[]} */ (all(document, "table.sortable")).forEach(makeSortable);
  for (const root of all(document, "[data-list]")) {
    const load = () => PageView.load(root.dataset.list ?? "");
    const [pickers] = all(document, "[data-pair]");
    new ListPanel(root, pickers ? RunPair.source(pickers, load) : load);
  }
})();
