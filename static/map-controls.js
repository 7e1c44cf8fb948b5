// Joins the embedding map's menus, pointer and keys to its picture and panel.
/* global MapContent, MapPanel, MapPicture */
(() => {
  /** @type {MapData} */
  const data = Reflect.get(window, "reportMap");
  const { points, names } = data;
  /** @param {string} name */
  const part = (name) => /** @type {HTMLElement} */ (document.getElementById(`map-${name}`));
  const [questionMenu, runMenu, sourceMenu, highlightMenu] = ["question", "run", "source", "highlight"]
    .map((name) => /** @type {HTMLSelectElement} */ (part(name)));
  const searchBox = /** @type {HTMLInputElement} */ (part("search"));
  const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
  const [side, tip] = [part("panel"), part("tip")];

  const content = new MapContent(data);
  const picture = new MapPicture(canvas, content, scene, () => {
    canvas.classList.toggle("zoomed", picture.zoom > 1);
    for (const name of ["out", "reset"]) part(name).ariaDisabled = String(picture.zoom === 1);
    tip.hidden = true;
  });
  const panel = new MapPanel(content, (point) => {
    select(point);
    // The button that had the focus is gone.
    side.focus({ preventScroll: true });
  });

  /** @type {?number} */
  let selected = null;
  /** @type {?number[]} */
  let found = null;
  /** @param {HTMLSelectElement} menu */
  const choice = (menu) => (menu.value === "" ? -1 : Number(menu.value));
  /** @returns {MapQuestion | undefined} */
  const question = () => data.questions[choice(questionMenu)];
  const results = () => question()?.results.find(({ run }) => run === choice(runMenu));

  /** @returns {MapScene} */
  function scene() {
    const [star, shown] = [question()?.point ?? null, results()];
    const hits = shown?.hits ?? [];
    const centre = selected ?? (shown ? null : star);
    return {
      star, selected, centre, found,
      retrieved: hits.flatMap(([, , point, isExact]) => (isExact && point !== null ? [point] : [])),
      vague: hits.flatMap(([, source, point, isExact]) => (isExact ? [] : content.chunksOf(source, point))),
      missed: shown?.missed.flatMap(([source, point]) => content.chunksOf(source, point)) ?? [],
      nearest: centre === null ? [] : points[centre].nearest.map(([point]) => point),
      source: content.chunksOf(choice(sourceMenu), null),
      highlighted: data.highlights[choice(highlightMenu)]?.points ?? [],
    };
  }

  /** Shows the legend's entry for some points, if there are any.
   * @param {string} name @param {number[]} marked @param {string} [text] */
  function key(name, marked, text = "") {
    part(`key-${name}`).hidden = marked.length === 0;
    part(`key-${name}`).querySelector("bdi")?.replaceChildren(text);
  }

  function update() {
    const { retrieved, vague, missed, nearest, source, highlighted } = scene();
    const highlight = data.highlights[choice(highlightMenu)];
    key("retrieved", [...retrieved, ...vague]);
    key("missed", missed);
    key("nearest", nearest);
    key("source", source, names[choice(sourceMenu)]);
    key("highlight", highlighted, highlight && `${highlight.field}: ${highlight.value}`);
    if (selected !== null) side.replaceChildren(...panel.point(selected));
    else side.replaceChildren(...(found ? panel.search(found) : panel.question(question(), results())));
    side.scrollTop = 0;
    picture.redraw();
  }

  /** Fills a menu, and hides it if there is nothing to choose.
   * @param {HTMLSelectElement} menu @param {HTMLElement[]} options @param {string} [none] */
  function fill(menu, options, none) {
    const all = new DocumentFragment();
    for (const option of none ? [new Option(none, ""), ...options] : options) all.append(option);
    menu.replaceChildren(all);
    /** @type {HTMLElement} */ (menu.parentElement).hidden = options.length === 0;
  }

  /** Offers the runs that answered the question, and stays with the chosen one if it did. */
  function showQuestion() {
    const [asked, before] = [question(), runMenu.length > 0 ? runMenu.value : null];
    const options = (asked?.results ?? []).map(({ run }) => new Option(names[run], String(run)));
    if (options.length > 0 && points[asked?.point ?? -1]?.nearest.length) options.push(new Option(data.nearestName, ""));
    fill(runMenu, options);
    if (before !== null && options.some(({ value }) => value === before)) runMenu.value = before;
    [selected, found, searchBox.value] = [null, null, ""];
    update();
  }

  /** A question's star chooses that question. Any other point chooses itself and its source. @param {?number} index */
  function select(index) {
    if (index !== null) picture.reveal(index);
    const asked = index === null ? -1 : data.questions.findIndex(({ point }) => point === index);
    if (asked >= 0) {
      questionMenu.value = String(asked);
      return showQuestion();
    }
    const source = points[index ?? -1]?.source ?? -1;
    [selected, sourceMenu.value] = [index, content.bySource.has(source) ? String(source) : ""];
    update();
  }

  /** @param {MouseEvent} event */
  function hover(event) {
    const index = picture.pointAt(event);
    canvas.classList.toggle("pointing", index !== null);
    tip.hidden = index === null;
    if (index === null) return;
    tip.replaceChildren(...panel.preview(index));
    const [[x, y], [width, height]] = [picture.place(index), picture.size];
    tip.style.left = `${Math.max(0, Math.min(x - tip.offsetWidth / 2, width - tip.offsetWidth))}px`;
    tip.style.top = `${y > height / 2 ? y - tip.offsetHeight - MapPicture.REACH : y + MapPicture.REACH}px`;
  }

  /** @type {?MapPlace} Where the pointer last was, while it is held down. */
  let held = null;
  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    [held, dragged] = [[event.clientX, event.clientY], 0];
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!held) return hover(event);
    /** @type {MapPlace} */
    const shift = [event.clientX - held[0], event.clientY - held[1]];
    [held, dragged] = [[event.clientX, event.clientY], dragged + Math.hypot(...shift)];
    picture.move(1, undefined, shift);
  });
  canvas.addEventListener("lostpointercapture", () => (held = null));
  canvas.addEventListener("pointerleave", () => (tip.hidden = true));
  canvas.addEventListener("click", (event) => {
    if (dragged < 5) select(picture.pointAt(event));
  });
  canvas.addEventListener("dblclick", (event) => picture.move(2, [event.offsetX, event.offsetY]));
  canvas.addEventListener("wheel", (event) => {
    // Until the map is zoomed, the wheel alone scrolls the page.
    if (!event.ctrlKey && !event.metaKey && picture.zoom === 1) return;
    event.preventDefault();
    picture.move(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 120), [event.offsetX, event.offsetY]);
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    /** @type {Record<string, MapPlace>} */
    const shifts = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
    const factor = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[event.key];
    if (event.key === "Escape") select(null);
    if (event.ctrlKey || event.metaKey || event.altKey || (factor === undefined && !shifts[event.key])) return;
    event.preventDefault();
    picture.move(factor ?? 1, undefined, shifts[event.key]);
  });
  part("in").addEventListener("click", () => {
    const towards = selected ?? question()?.point ?? null;
    picture.move(2, towards === null || picture.zoom > 1 ? undefined : picture.place(towards));
  });
  part("out").addEventListener("click", () => picture.move(0.5));
  part("reset").addEventListener("click", () => picture.move(0));
  for (const menu of [questionMenu, runMenu]) menu.addEventListener("change", showQuestion);
  for (const menu of [sourceMenu, highlightMenu]) menu.addEventListener("change", update);
  searchBox.addEventListener("input", () => {
    [selected, found] = [null, searchBox.value.trim() ? content.search(searchBox.value) : null];
    update();
  });

  const { compare } = new Intl.Collator("en", { numeric: true });
  const sources = [...content.bySource.keys()].sort((a, b) => compare(names[a], names[b]));
  const groups = new Map(data.highlights.map(({ field }) => [field, Object.assign(document.createElement("optgroup"), { label: field })]));
  data.highlights.forEach(({ field, value, size }, i) => groups.get(field)?.append(new Option(`${value} (${size})`, String(i))));
  fill(sourceMenu, sources.map((source) => new Option(names[source], String(source))), "None");
  fill(highlightMenu, [...groups.values()], "None");
  fill(questionMenu, data.questions.map(({ title }, i) => new Option(MapContent.cut(title, 100), String(i))), "None");
  if (data.questions.length > 0) questionMenu.value = "0";
  showQuestion();
  document.getElementById("map")?.classList.add("live");
})();
