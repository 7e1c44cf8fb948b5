// Filters, search and sorting. Every page is complete without this script.
"use strict";

/**
 * The items of a paged list, page by page: the page's address, then each item's anchor, title, words and flags.
 * @typedef {[string, [string, string, string, string][]][]} Index
 */

(() => {
  const MOST_MATCHES = 200;

  /**
   * Lower case without accents, so that "beyonce" finds "Beyoncé".
   * @param {string} text
   */
  const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

  /**
   * @param {ParentNode} parent
   * @param {string} selector
   */
  const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

  /**
   * Loads the items of the list's other pages. A script, unlike a request, also loads from disk.
   * @param {string} address
   * @returns {Promise<{href: string, title: string, text: string, flags: string}[]>}
   */
  async function loadIndex(address) {
    await new Promise((resolve, reject) => {
      document.head.append(Object.assign(document.createElement("script"), { src: address, onload: resolve, onerror: reject }));
    });
    const index = /** @type {Index} */ (Reflect.get(window, "reportIndex"));
    return index.flatMap(([page, items]) =>
      items.map(([anchor, title, words, flags]) => ({ href: `${page}#${anchor}`, title, text: folded(`${title} ${words}`), flags })),
    );
  }

  /**
   * A list on one page is filtered in place. A paged one gives links to the matches on every page.
   * @param {HTMLElement} controls
   */
  function makeFilterable(controls) {
    const search = /** @type {HTMLInputElement} */ (controls.querySelector("input"));
    const status = /** @type {HTMLElement} */ (controls.querySelector("[role=status]"));
    const matches = /** @type {HTMLElement} */ (controls.nextElementSibling);
    const chips = all(controls, "[data-filter]");
    const address = controls.dataset.controls;
    /** @type {ReturnType<typeof loadIndex> | undefined} */
    let index;
    /** @type {{element: HTMLElement, text: string, flags: string}[] | undefined} */
    let items;
    let flag = "";

    /** @param {{text: string, flags: string}} item */
    let wanted = (item) => Boolean(item);

    function filterInPlace() {
      items ??= all(document, "[data-item]").map((element) => ({ element, text: folded(element.textContent ?? ""), flags: element.dataset.item ?? "" }));
      for (const item of items) item.element.hidden = !wanted(item);
      return items.filter((item) => !item.element.hidden).length;
    }

    /** @param {string} address */
    async function listMatches(address) {
      const found = (await (index ??= loadIndex(address))).filter((item) => wanted(item));
      matches.replaceChildren(
        ...found.slice(0, MOST_MATCHES).map(({ href, title }) => {
          const item = document.createElement("li");
          item.append(Object.assign(document.createElement("a"), { href, textContent: title }));
          return item;
        }),
      );
      return found.length;
    }

    async function update() {
      const words = folded(search.value).split(/\s+/).filter(Boolean);
      wanted = (item) => (!flag || item.flags.split(" ").includes(flag)) && words.every((word) => item.text.includes(word));
      for (const chip of chips) chip.setAttribute("aria-pressed", String(chip.dataset.filter === flag));
      const isActive = () => flag !== "" || search.value.trim() !== "";
      if (address) {
        matches.hidden = !isActive();
        for (const part of all(document, "[data-paged]")) part.hidden = isActive();
      }
      const count = !address ? filterInPlace() : isActive() ? await listMatches(address) : 0;
      const cut = address && count > MOST_MATCHES ? `; the first ${MOST_MATCHES} are listed` : "";
      status.textContent = isActive() ? `${count.toLocaleString("en")} ${count === 1 ? "match" : "matches"}${cut}` : "";
    }

    search.addEventListener("input", update);
    for (const chip of chips) {
      chip.addEventListener("click", () => {
        flag = chip.dataset.filter ?? "";
        update();
      });
    }
    // A link to an item on this page must not lead to something that a filter hides.
    document.addEventListener("click", (event) => {
      const link = event.target instanceof Element ? event.target.closest("a") : null;
      const target = link?.pathname === location.pathname ? document.getElementById(decodeURIComponent(link.hash.slice(1))) : null;
      if (target?.closest("[hidden]")) {
        flag = search.value = "";
        update();
      }
    });
  }

  /**
   * A cell's number if it starts with one, with seconds as milliseconds; else its text.
   * @param {HTMLTableCellElement | undefined} cell
   */
  function sortKey(cell) {
    const text = (cell?.dataset.value ?? cell?.textContent ?? "").trim();
    const [, digits, unit] = /^([−+-]?[\d,]*\.?\d+)( s\b)?(?![\w-])/.exec(text) ?? [];
    return digits ? Number(digits.replace("−", "-").replaceAll(",", "")) * (unit ? 1000 : 1) : text;
  }

  /** @param {HTMLTableElement} table */
  function makeSortable(table) {
    const body = table.tBodies[0];
    if (!body || body.rows.length < 4) return;
    const headings = /** @type {HTMLTableCellElement[]} */ (all(table, "thead tr:last-child th"));
    for (const heading of headings) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: "↕", ariaLabel: `Sort by ${heading.textContent}` });
      heading.insertBefore(button, heading.querySelector("small"));
      button.addEventListener("click", () => {
        const sign = heading.ariaSort === "descending" ? 1 : -1;
        for (const other of headings) other.removeAttribute("aria-sort");
        heading.ariaSort = sign === 1 ? "ascending" : "descending";
        const rows = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
        rows.sort(({ key: a }, { key: b }) => {
          if (typeof a === "number") return typeof b === "number" ? sign * (a - b) : -1;
          return typeof b === "number" ? 1 : sign * a.localeCompare(b, "en", { numeric: true });
        });
        body.append(...rows.map(({ row }) => row));
      });
    }
  }

  /** @param {HTMLElement} box */
  function releaseIfItFits(box) {
    const update = () => box.classList.toggle("fits", (box.querySelector("table")?.offsetWidth ?? 0) <= box.offsetWidth);
    update();
    addEventListener("resize", update);
  }

  all(document, ".tall").forEach(releaseIfItFits);
  all(document, "[data-controls]").forEach(makeFilterable);
  /** @type {HTMLTableElement[]} */ (all(document, "table.sortable")).forEach(makeSortable);
})();
