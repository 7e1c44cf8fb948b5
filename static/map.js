// The embedding map: redraws the static picture on a canvas, and adds its controls.

/**
 * The shapes that src/page/map/data.rs writes. Points, sources and runs are named by index.
 * @typedef {[number, number]} Place
 * @typedef {{id: string, at: Place, shape: number, source: ?number, text: string,
 *   nearest: [point: number, thousandths: number][]}} Point
 * @typedef {[rank: number, source: number, point: ?number, exact: number, expected: number, figure: string]} Hit
 * @typedef {{run: number, measure: ?string, retrieved: number, missing: number, hits: Hit[],
 *   missed: [source: number, point: ?number][]}} Results
 * @typedef {{title: string, href: ?string, point: ?number, results: Results[]}} Question
 * @typedef {{field: string, value: string, size: string, points: number[]}} Highlight
 * @typedef {{size: Place, radius: number, nearestName: string, names: string[], points: Point[],
 *   labels: [point: number, text: string][], highlights: Highlight[], questions: Question[]}} MapData
 */
(() => {
  "use strict";
  /** @type {MapData} */
  const data = Reflect.get(window, "reportMap");
  const { points, names } = data;
  const [HOLLOW, SQUARE, STAR] = [1, 2, 3];
  const [REACH, PREVIEW, LISTED, MOST_ZOOM] = [14, 220, 30, 64];

  /** @param {string} name */
  const part = (name) => /** @type {HTMLElement} */ (document.getElementById(`map-${name}`));
  const [questionMenu, runMenu, sourceMenu, highlightMenu] = ["question", "run", "source", "highlight"]
    .map((name) => /** @type {HTMLSelectElement} */ (part(name)));
  const searchBox = /** @type {HTMLInputElement} */ (part("search"));
  const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [panel, tip] = [part("panel"), part("tip")];

  const everyPoint = points.map((_, index) => index);
  const chunks = everyPoint.filter((index) => points[index].shape !== STAR);
  const stars = everyPoint.slice(chunks.length);
  /** @type {Map<number, number[]>} */
  const bySource = new Map();
  for (const index of chunks) {
    const { source } = points[index];
    if (source !== null) (bySource.get(source) ?? bySource.set(source, []).get(source))?.push(index);
  }
  const fields = points.map(() => /** @type {string[]} */ ([]));
  for (const own of data.highlights) own.points.forEach((index) => fields[index].push(`${own.field}: ${own.value}`));

  // What the reader has chosen.
  const view = { zoom: 1, x: data.size[0] / 2, y: data.size[1] / 2 };
  /** @type {?number} */
  let selected = null;
  /** @type {?number[]} */
  let matches = null;
  /** @type {string[]} */
  let searchable = [];
  /** @param {HTMLSelectElement} menu */
  const choice = (menu) => (menu.value === "" ? -1 : Number(menu.value));
  /** @returns {Question | undefined} */
  const question = () => data.questions[choice(questionMenu)];
  const results = () => question()?.results.find((own) => own.run === choice(runMenu));
  /** The point whose nearest chunks are shown: the selected one, or a question with no run chosen. */
  const focus = () => selected ?? (results() ? null : (question()?.point ?? null));
  /** @param {number} source @param {?number} point */
  const pointsOf = (source, point) => bySource.get(source) ?? (point === null ? [] : [point]);
  /** @param {number} index */
  const nameOf = (index) => names[points[index].source ?? -1] ?? points[index].id;
  /** @param {string} text @param {number} most */
  const cut = (text, most) => (text.length > most ? `${[...text].slice(0, most).join("")}…` : text);
  /** @param {number} count @param {string} noun */
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

  // Drawing.
  let [width, height, scale] = [0, 0, 1];
  /** @param {number} index @returns {Place} */
  function place(index) {
    const [x, y] = points[index].at;
    return [width / 2 + (x - view.x) * scale, height / 2 + (y - view.y) * scale];
  }
  /** @param {string} name */
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);

  /** @param {number[]} indexes @param {string} tone @param {number} radius */
  function dots(indexes, tone, radius, opacity = 1) {
    pen.fillStyle = pen.strokeStyle = colour(tone);
    Object.assign(pen, { globalAlpha: opacity, lineWidth: 1.2 });
    for (const index of indexes) {
      const [[x, y], { shape }] = [place(index), points[index]];
      if (x < -20 || y < -20 || x > width + 20 || y > height + 20) continue;
      pen.beginPath();
      if (shape === SQUARE) pen.rect(x - radius, y - radius, 2 * radius, 2 * radius);
      else if (shape !== STAR) pen.arc(x, y, radius, 0, 2 * Math.PI);
      for (let corner = 0; shape === STAR && corner < 5; corner++) {
        const angle = corner * 0.8 * Math.PI;
        pen.lineTo(x + 1.7 * radius * Math.sin(angle), y - 1.7 * radius * Math.cos(angle));
      }
      if (shape === HOLLOW) pen.stroke();
      else pen.fill();
    }
    pen.globalAlpha = 1;
  }

  /**
   * Rings, each joined by a line to `from` if there is one.
   * @param {number[]} indexes @param {string} tone @param {number} radius @param {?number} from
   */
  function rings(indexes, tone, radius, from = null, dashed = false) {
    pen.strokeStyle = colour(tone);
    pen.setLineDash(dashed ? [4, 3] : []);
    for (const [x, y] of indexes.map(place)) {
      pen.lineWidth = tone === "ink" ? 1 : 1.75;
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.stroke();
      if (from === null) continue;
      pen.lineWidth = 0.8;
      pen.beginPath();
      pen.moveTo(...place(from));
      pen.lineTo(x, y);
      pen.stroke();
    }
    pen.setLineDash([]);
  }

  /** Writes above each point in turn, unless that would cover an earlier label or a marked point.
   * @param {[point: number, text: string, tone: string][]} wanted @param {number[]} marked */
  function labels(wanted, marked) {
    Object.assign(pen, { textAlign: "center", lineJoin: "round", lineWidth: 3.5, strokeStyle: colour("page") });
    pen.font = `500 ${width < 500 ? 11 : 12}px ${getComputedStyle(canvas).fontFamily}`;
    const taken = marked.map(place).map(([x, y]) => [x, y + 4, 6]);
    for (const [index, text, tone] of wanted) {
      const [[ownX, ownY], reach] = [place(index), pen.measureText(text).width / 2 + 4];
      if (ownX < 0 || ownX > width) continue;
      const x = Math.min(Math.max(ownX, reach), width - reach);
      /** @param {number} y */
      const isFree = (y) => y > 10 && taken.every(([u, v, r]) => Math.abs(u - x) > reach + r || Math.abs(v - y) > 14);
      const y = [-13, 21, -28, 36].map((rise) => ownY + rise).find(isFree) ?? (tone === "source" ? ownY - 13 : null);
      if (y === null) continue;
      taken.push([x, y, reach]);
      pen.fillStyle = colour(tone);
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }

  function draw() {
    const ratio = window.devicePixelRatio;
    [canvas.width, canvas.height] = [Math.round(width * ratio), Math.round(height * ratio)];
    pen.scale(ratio, ratio);
    const radius = Math.min(5, Math.max(1.2, data.radius * Math.sqrt(scale)));
    const [star, shown, centre] = [question()?.point ?? null, results(), focus()];
    const source = bySource.get(choice(sourceMenu)) ?? [];
    const hits = shown?.hits ?? [];
    const exact = hits.flatMap(([, , point, isExact]) => (isExact && point !== null ? [point] : []));
    const vague = hits.flatMap(([, own, point, isExact]) => (isExact ? [] : pointsOf(own, point)));
    const missed = shown?.missed.flatMap(([own, point]) => pointsOf(own, point)) ?? [];
    const nearest = centre === null ? [] : points[centre].nearest.map(([point]) => point);
    const highlight = data.highlights[choice(highlightMenu)];
    const chosen = [star, selected].flatMap((point) => point ?? []);

    dots(chunks, "dot", radius, matches ? 0.25 : 0.8);
    dots(stars, "accent", radius, matches || star !== null ? 0.35 : 0.9);
    dots(matches ?? [], "ink", radius + 0.5);
    dots(highlight?.points ?? [], "highlight", radius + 1.25);
    dots(source, "source", radius + 0.5);
    rings(source, "source", radius + 6);
    rings(missed, "bad", radius + 5, null, true);
    rings(vague, "accent", radius + 3, star, true);
    rings(exact, "accent", radius + 3, star);
    rings(nearest, "ink", radius + 2, centre);
    if (star !== null) dots([star], "page", 8.5);
    if (star !== null) dots([star], "accent", 6.5);
    if (selected !== null) dots([selected], "ink", radius + 2);

    /** @type {[number, string, string][]} */
    const texts = data.labels.map(([point, text]) => [point, text, "ink"]);
    if (source.length > 0) {
      const top = source.reduce((a, b) => (points[b].at[1] < points[a].at[1] ? b : a));
      texts.unshift([top, `${cut(nameOf(top), 40)} (${counted(source.length, "chunk")})`, "source"]);
    }
    labels(texts, [...chosen, ...exact, ...nearest, ...missed.slice(0, LISTED)]);

    key("retrieved", exact.length + vague.length > 0);
    key("missed", missed.length > 0);
    key("nearest", nearest.length > 0);
    key("source", source.length > 0, names[choice(sourceMenu)]);
    key("highlight", Boolean(highlight), highlight && `${highlight.field}: ${highlight.value}`);
  }

  /** Shows or hides an entry of the legend. @param {string} name @param {boolean} isShown @param {string} [text] */
  function key(name, isShown, text) {
    part(`key-${name}`).hidden = !isShown;
    if (text) part(`key-${name}`).querySelector("bdi")?.replaceChildren(text);
  }

  let frame = 0;
  /** Zooms by `factor` around a place on the canvas, after moving the picture by `shift`.
   * @param {number} factor @param {Place} around @param {Place} shift */
  function move(factor, around = [width / 2, height / 2], shift = [0, 0]) {
    const before = scale;
    view.zoom = Math.min(Math.max(view.zoom * factor, 1), MOST_ZOOM);
    scale = (view.zoom * Math.max(width, 1)) / data.size[0];
    [view.x, view.y] = [view.x, view.y].map((middle, axis) => {
      const offset = around[axis] - [width, height][axis] / 2;
      const edge = data.size[axis] / 2 / view.zoom;
      return Math.min(Math.max(middle + (offset - shift[axis]) / before - offset / scale, edge), data.size[axis] - edge);
    });
    canvas.classList.toggle("zoomed", view.zoom > 1);
    for (const name of ["out", "reset"]) part(name).ariaDisabled = String(view.zoom === 1);
    tip.hidden = true;
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  // The panel beside the picture.
  /** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }
  /** @param {string} text */
  const hint = (text) => make("p", { className: "hint" }, text);
  /** @param {string} text @param {string} tone */
  const pill = (text, tone) => make("span", { className: `pill ${tone}` }, text);
  /** @param {number} index */
  const about = (index) => [...(nameOf(index) === points[index].id ? [] : [points[index].id]), ...fields[index]].join(" · ");

  /** @param {string} name @param {?number} index */
  function link(name, index) {
    if (index === null) return make("span", { title: "Not on the map" }, name);
    return make("button", { type: "button", onclick: () => (select(index), panel.focus({ preventScroll: true })) }, name);
  }

  /** A table's cell for a point: its name, any marks, and the start of its text.
   * @param {number} index @param {(Node | string)[]} marks */
  const entry = (index, ...marks) => [link(nameOf(index), index), " ", ...marks, make("small", {}, cut(points[index].text, 80))];

  /** @param {?string} measure @param {[rank: number, cell: (Node | string)[], figure: string][]} rows */
  function table(measure, rows) {
    /** @param {string} tag @param {string} rank @param {(Node | string)[]} cell @param {string} figure */
    const row = (tag, rank, cell, figure) => make("tr", {}, make(tag, { className: "number" }, rank), make(tag, {}, ...cell),
      measure ? make(tag, { className: "number" }, figure) : "");
    return make("table", {}, make("thead", {}, row("th", "#", ["Chunk"], measure ?? "")),
      make("tbody", {}, ...rows.map(([rank, cell, figure]) => row("td", String(rank), cell, figure))));
  }

  /** @param {number} index */
  function nearestTable(index) {
    const { nearest } = points[index];
    if (nearest.length === 0) return "";
    return table("Cosine", nearest.map(([point, cosine], rank) => [rank + 1, entry(point), (cosine / 1000).toFixed(3)]));
  }

  /** @param {Results} shown */
  function resultsOf({ hits, missed, missing, measure, retrieved }) {
    const parts = [];
    if (missing > 0) {
      const sources = missed.flatMap(([source, point], i) => [i ? ", " : " ", link(names[source], point)]);
      parts.push(make("p", {}, pill("Missed", "bad"), ...sources, missing > missed.length ? ` and ${missing - missed.length} more` : ""));
    }
    if (hits.length > 0) {
      parts.push(table(measure, hits.map(([rank, source, point, isExact, isExpected, figure]) => {
        const mark = isExpected ? pill("expected", "good") : "";
        return [rank, isExact && point !== null ? entry(point, mark) : [link(names[source], point), " ", mark], figure];
      })));
    }
    if (retrieved > hits.length) parts.push(hint(`Of the ${retrieved} retrieved, these are the first and the expected ones.`));
    if (hits.some(([, , point, isExact]) => point !== null && !isExact)) parts.push(hint("Dashed lines go to every chunk of a source where the run does not say which it was."));
    if ([...hits.map((hit) => hit[2]), ...missed.map((miss) => miss[1])].includes(null)) parts.push(hint("Names that are not links are not on the map."));
    return parts;
  }

  /** @returns {(Node | string)[]} */
  function details() {
    const [asked, shown] = [question(), results()];
    if (selected !== null) {
      const { text, nearest } = points[selected];
      return [make("button", { type: "button", onclick: () => (select(null), panel.focus({ preventScroll: true })) }, "← Back"),
        make("h2", {}, nameOf(selected)), hint(about(selected)), text && make("p", { className: "saved", tabIndex: 0 }, text),
        nearest.length > 0 ? hint("Its true nearest chunks, which the picture may not show as near:") : "", nearestTable(selected)];
    }
    if (matches) {
      return [make("h2", {}, `${counted(matches.length, "point")} found`),
        matches.length > 0 ? table(null, matches.slice(0, LISTED).map((point, i) => [i + 1, entry(point), ""])) : "",
        matches.length > LISTED ? hint(`The first ${LISTED} are listed.`) : ""];
    }
    const help = hint("Click a point to read it. To zoom, double-click or scroll with Ctrl held.");
    if (!asked) return [help];
    const title = make("h2", {}, asked.href ? make("a", { href: asked.href }, asked.title) : asked.title);
    return [title, ...(shown ? resultsOf(shown) : [asked.point === null ? "" : nearestTable(asked.point)]), help];
  }

  function update() {
    panel.replaceChildren(...details());
    panel.scrollTop = 0;
    move(1);
  }

  // The controls.
  /** Fills a menu, and hides it if there is nothing to choose.
   * @param {HTMLSelectElement} menu @param {HTMLElement[]} options @param {string} [none] */
  function fill(menu, options, none) {
    menu.replaceChildren(...(none ? [new Option(none, "")] : []));
    options.forEach((option) => menu.append(option));
    /** @type {HTMLElement} */ (menu.parentElement).hidden = options.length === 0;
  }

  /** Offers the runs that answered the question, and stays with the chosen one if it did. */
  function offerRuns() {
    const [asked, before] = [question(), runMenu.length > 1 ? runMenu.value : null];
    const options = (asked?.results ?? []).map(({ run }) => new Option(names[run], String(run)));
    if (options.length > 0 && points[asked?.point ?? -1]?.nearest.length) options.push(new Option(data.nearestName, ""));
    fill(runMenu, options);
    if (before !== null && options.some((option) => option.value === before)) runMenu.value = before;
  }

  /** A question's star chooses that question. Any other point chooses itself and its source. @param {?number} index */
  function select(index) {
    const asked = index === null ? -1 : data.questions.findIndex(({ point }) => point === index);
    selected = asked < 0 ? index : null;
    if (asked >= 0) {
      [questionMenu.value, searchBox.value, matches] = [String(asked), "", null];
      offerRuns();
    }
    sourceMenu.value = String(bySource.has(points[selected ?? -1]?.source ?? -1) ? points[selected ?? -1].source : "");
    const [x, y] = index === null ? [0, 0] : place(index);
    if (x < 0 || y < 0 || x > width || y > height) move(1, undefined, [width / 2 - x, height / 2 - y]);
    update();
  }

  /** @param {string} text */
  const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  function search() {
    const wanted = folded(searchBox.value).trim();
    if (searchable.length === 0) searchable = everyPoint.map((i) => folded(`${nameOf(i)} ${about(i)} ${points[i].text}`));
    const words = wanted.split(/\s+/);
    matches = wanted ? everyPoint.filter((index) => words.every((word) => searchable[index].includes(word))) : null;
    const named = new Set(matches?.filter((index) => [nameOf(index), points[index].id].map(folded).includes(wanted)));
    matches?.sort((a, b) => Number(named.has(b)) - Number(named.has(a)));
    selected = null;
    update();
  }

  /** @param {MouseEvent} event */
  function pointAt({ offsetX, offsetY }) {
    let [found, nearest] = [/** @type {?number} */ (null), REACH ** 2];
    for (const index of everyPoint) {
      const [x, y] = place(index);
      const distance = (x - offsetX) ** 2 + (y - offsetY) ** 2;
      if (distance <= nearest) [found, nearest] = [index, distance];
    }
    return found;
  }

  /** @param {MouseEvent} event */
  function hover(event) {
    const index = pointAt(event);
    canvas.classList.toggle("pointing", index !== null);
    tip.hidden = index === null;
    if (index === null) return;
    const isQuestion = points[index].shape === STAR;
    tip.replaceChildren(make("b", {}, isQuestion ? "Question" : nameOf(index)), make("small", {}, cut(about(index), PREVIEW)),
      cut(points[index].text || (isQuestion ? points[index].id : ""), PREVIEW));
    const [x, y] = place(index);
    tip.style.left = `${Math.max(0, Math.min(x - tip.offsetWidth / 2, width - tip.offsetWidth))}px`;
    tip.style.top = `${y > height / 2 ? y - tip.offsetHeight - REACH : y + REACH}px`;
  }

  /** @type {?Place} */
  let held = null;
  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    [held, dragged] = [[event.clientX, event.clientY], 0];
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!held) return event.pointerType === "touch" ? undefined : hover(event);
    /** @type {Place} */
    const shift = [event.clientX - held[0], event.clientY - held[1]];
    [held, dragged] = [[event.clientX, event.clientY], dragged + Math.hypot(...shift)];
    move(1, undefined, shift);
  });
  canvas.addEventListener("lostpointercapture", () => (held = null));
  canvas.addEventListener("pointerleave", () => (tip.hidden = true));
  canvas.addEventListener("click", (event) => dragged < 5 && select(pointAt(event)));
  canvas.addEventListener("dblclick", (event) => move(2, [event.offsetX, event.offsetY]));
  // The wheel scrolls the page until the reader has shown interest in the map.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey && view.zoom === 1) return;
    event.preventDefault();
    move(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 120), [event.offsetX, event.offsetY]);
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    /** @type {Record<string, Place>} */
    const shifts = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
    const factor = { "+": 2, "=": 2, "-": 0.5, 0: 0 }[event.key];
    if (event.key === "Escape") select(null);
    if (event.ctrlKey || event.metaKey || event.altKey || (factor === undefined && !shifts[event.key])) return;
    event.preventDefault();
    move(factor ?? 1, undefined, shifts[event.key]);
  });
  part("in").addEventListener("click", () => move(2, view.zoom === 1 && question()?.point != null ? place(question()?.point ?? 0) : undefined));
  part("out").addEventListener("click", () => move(0.5));
  part("reset").addEventListener("click", () => move(0));
  for (const menu of [questionMenu, runMenu]) {
    menu.addEventListener("change", () => {
      [selected, matches, searchBox.value] = [null, null, ""];
      if (menu === questionMenu) offerRuns();
      update();
    });
  }
  for (const menu of [sourceMenu, highlightMenu]) menu.addEventListener("change", () => move(1));
  searchBox.addEventListener("input", search);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => move(1));

  const { compare } = new Intl.Collator("en", { numeric: true });
  const sources = [...bySource.keys()].sort((a, b) => compare(names[a], names[b]));
  const groups = new Map(data.highlights.map(({ field }) => [field, make("optgroup", { label: field })]));
  data.highlights.forEach(({ field, value, size }, i) => groups.get(field)?.append(new Option(`${value} (${size})`, String(i))));
  fill(sourceMenu, sources.map((source) => new Option(names[source], String(source))), "None");
  fill(highlightMenu, [...groups.values()], "None");
  fill(questionMenu, data.questions.map(({ title }, i) => new Option(cut(title, 100), String(i))), "None");
  if (data.questions.length > 0) questionMenu.value = "0";
  offerRuns();
  document.getElementById("map")?.classList.add("live");
  new ResizeObserver(() => {
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    move(1);
  }).observe(canvas);
  update();
})();
