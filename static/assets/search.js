// @ts-check
// Searches the scopes, runs and findings from any page. The index is not loaded
// until someone opens the search.
"use strict";

(() => {
  /** @typedef {{path: string, title: string, detail: string, also?: string, closed?: boolean}} Hit */
  /** @typedef {{hit: Hit, title: string, text: string}} Entry */

  const { make } = rota;
  const mostShown = 30;

  const input = make("input", { type: "search", "aria-label": "Search", placeholder: "A scope, run, finding, path or rule", autocomplete: "off" });
  const close = make("button", { type: "button" }, "Close");
  const status = make("p", { role: "status" });
  const list = make("ul", {});
  const dialog = make("dialog", { class: "search", "aria-label": "Search" }, make("div", {}, make("div", { class: "query" }, input, close), status, list));
  const opener = make("button", { type: "button", class: "opener", "aria-keyshortcuts": "/" }, "Search ", make("kbd", { "aria-hidden": "true" }, "/"));
  document.body.append(dialog);
  document.querySelector(".masthead .site")?.after(opener);

  /** @type {Promise<Entry[]> | undefined} */
  let index;

  /** @returns {Promise<Entry[]>} scopes, then findings, then runs with the newest first */
  async function loadIndex() {
    const paths = (await rota.built).search;
    const parts = /** @type {Hit[][]} */ (await Promise.all(paths.map((path) => rota.load(rota.address(path)))));
    const hits = parts.flat();
    /** @param {Hit} hit */
    const isRun = (hit) => hit.path.startsWith("runs/");
    return [...hits.filter((hit) => !isRun(hit)), ...hits.filter(isRun).reverse()].map((hit) => ({
      hit,
      title: hit.title.toLowerCase(),
      text: `${hit.title} ${hit.detail} ${hit.also ?? ""}`.toLowerCase(),
    }));
  }

  /**
   * @param {Entry[]} entries
   * @param {string} query in lower case
   * @returns {Hit[]} those with all its words: an exact title first, and what is closed last
   */
  function find(entries, query) {
    const words = query.split(/\s+/);
    /** @param {Entry} entry */
    const rank = (entry) => (entry.title === query ? 0 : entry.hit.closed ? 2 : 1);
    return entries
      .filter((entry) => words.every((word) => entry.text.includes(word)))
      .sort((a, b) => rank(a) - rank(b))
      .map((entry) => entry.hit);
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
    const hits = query ? find(entries, query) : [];
    list.replaceChildren(
      ...hits.slice(0, mostShown).map((hit) => make("li", {}, make("a", { href: rota.address(hit.path) }, hit.title, make("small", {}, hit.detail)))),
    );
    if (!query) status.textContent = "Type to search. The arrow keys move, and Enter opens.";
    else if (hits.length > mostShown) status.textContent = `The first ${mostShown} of ${hits.length} results.`;
    else status.textContent = hits.length === 1 ? "1 result." : `${hits.length} results.`;
  }

  function open() {
    dialog.showModal();
    input.select();
    search();
  }

  opener.onclick = open;
  close.onclick = () => dialog.close();
  input.oninput = search;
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
      stops[stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
    }
  };
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches(":is(input, select, textarea):not(dialog *)");
    if (event.key !== "/" || event.metaKey || (event.ctrlKey && !event.altKey) || typing || dialog.open) return;
    event.preventDefault();
    open();
  });
})();
