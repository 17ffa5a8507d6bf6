// @ts-check
// Searches the whole site from any page. The index is not loaded until someone
// opens the search.
"use strict";

(() => {
  /** @typedef {{path: string, title: string, detail: string, also?: string, closed?: boolean}} Hit */
  /** @typedef {{hit: Hit, title: string, names: string, shown: string, text: string}} Entry */

  const { make } = rota;
  const step = 30;

  const input = make("input", { type: "search", "aria-label": "Search", placeholder: "A rule, file, finding, owner, scope or run", autocomplete: "off" });
  const close = make("button", { type: "button" }, "Close");
  const status = make("p", { role: "status" });
  const list = make("ul", {});
  const more = make("button", { type: "button", class: "more", hidden: "" }, "Show more");
  const dialog = make("dialog", { class: "search", "aria-label": "Search" }, make("div", {}, make("div", { class: "query" }, input, close), status, list, more));
  const opener = make("button", { type: "button", class: "opener", "aria-keyshortcuts": "/" }, "Search ", make("kbd", { "aria-hidden": "true" }, "/"));
  document.body.append(dialog);
  document.querySelector(".masthead .site")?.after(opener);

  /** @type {Promise<Entry[]> | undefined} */
  let index;
  /** @type {Hit[]} */
  let hits = [];

  /** @returns {Promise<Entry[]>} in the order of the index, but with the newest run first */
  async function loadIndex() {
    const paths = (await rota.built).search;
    if (paths.includes("search/projects-1.js")) input.placeholder = "A project, scope, rule, advisory, owner or open finding";
    const parts = /** @type {Hit[][]} */ (await Promise.all(paths.map((path) => rota.load(rota.address(path)))));
    const all = parts.flat();
    /** @param {Hit} hit */
    const isRun = (hit) => hit.path.startsWith("runs/");
    return [...all.filter((hit) => !isRun(hit)), ...all.filter(isRun).reverse()].map((hit) => {
      const [title, detail] = [hit.title.toLowerCase(), hit.detail.toLowerCase()];
      // A finding's title is a sentence. Its names, such as its rule, are in its detail.
      const names = hit.path.includes("findings/F-") ? detail : title;
      const shown = `${title} ${detail}`;
      return { hit, title, names: ` ${names}`, shown, text: `${shown} ${hit.also?.toLowerCase() ?? ""}` };
    });
  }

  /**
   * @param {Entry[]} entries
   * @param {string} query in lower case
   * @returns {Hit[]} those with all its words. An exact title is first, then names that start with the words, then
   * other matches that the reader can see, and then the rest. Among each, what is closed comes last.
   */
  function find(entries, query) {
    const words = query.split(/\s+/);
    /** @param {Entry} entry */
    const rank = ({ title, names, shown }) => {
      if (title === query) return 0;
      if (words.every((word) => names.includes(` ${word}`))) return 1;
      return words.every((word) => shown.includes(word)) ? 2 : 3;
    };
    return entries
      .filter((entry) => words.every((word) => entry.text.includes(word)))
      .map((entry) => ({ hit: entry.hit, rank: rank(entry) }))
      .sort((a, b) => a.rank - b.rank || Number(a.hit.closed ?? false) - Number(b.hit.closed ?? false))
      .map(({ hit }) => hit);
  }

  /** @returns {HTMLAnchorElement | undefined} the first of the results that it adds to the list */
  function listMore() {
    const from = list.children.length;
    const links = hits.slice(from, from + step).map((hit) => make("a", { href: rota.address(hit.path) }, hit.title, make("small", {}, hit.detail)));
    list.append(...links.map((link) => make("li", {}, link)));
    more.hidden = list.children.length === hits.length;
    if (!more.hidden) status.textContent = `The first ${list.children.length} of ${hits.length} results.`;
    else status.textContent = hits.length === 1 ? "1 result." : `${hits.length} results.`;
    return links[0];
  }

  async function search() {
    let entries;
    try {
      entries = await (index ??= loadIndex());
    } catch {
      index = undefined;
      status.textContent = "The search index did not load. Reload the page.";
      return;
    }
    const query = input.value.trim().toLowerCase();
    hits = query ? find(entries, query) : [];
    list.replaceChildren();
    listMore();
    if (!query) status.textContent = "Type to search. The arrow keys move, and Enter opens.";
  }

  function open() {
    dialog.showModal();
    input.select();
    search();
  }

  opener.onclick = open;
  close.onclick = () => dialog.close();
  input.oninput = search;
  more.onclick = () => listMore()?.focus();
  list.onclick = () => dialog.close(); // A result may be a row of this very page.
  dialog.onclick = (event) => {
    if (event.target === dialog) dialog.close(); // Its child covers all of it, so this is a click on the backdrop.
  };
  dialog.onkeydown = async (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") {
      dialog.close();
    } else if (event.key === "Enter" && event.target === input) {
      await search();
      list.querySelector("a")?.click();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const stops = [input, ...list.querySelectorAll("a")];
      const next = stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowDown" ? 1 : -1);
      (next === stops.length && !more.hidden ? listMore() : stops[next])?.focus();
    } else if ((event.key.length === 1 || event.key === "Backspace") && list.contains(/** @type {Node} */ (event.target))) {
      input.focus(); // The key then types there.
    }
  };
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches(":is(input, select, textarea):not(dialog *)");
    if (event.key !== "/" || event.metaKey || (event.ctrlKey && !event.altKey) || typing || dialog.open) return;
    event.preventDefault();
    open();
  });
})();
