// @ts-check
// Sorts and filters tables, and keeps their state in the page's address. A long
// table's other rows are loaded when first needed, so that sorting, filters and
// links to rows cover all rows.
"use strict";

(() => {
  const { make } = rota;
  const facets = ["state", "class", "severity", "check", "scope", "owner"];
  const pageRows = 500;
  const collator = new Intl.Collator("en", { numeric: true });
  // Filter values are in people's links, so they cannot change. These are shown under another name.
  const labels = new Map([["Earns nothing", "Does not count"]]);

  /**
   * @param {Element} cell
   * @returns {string} its text, without its <small> notes
   */
  const textOf = (cell) => Array.from(cell.childNodes, (node) => (node.nodeName === "SMALL" ? "" : node.textContent)).join("").trim();

  /**
   * @param {HTMLTableRowElement[]} rows
   * @param {number} column
   * @param {boolean} descending
   * @returns {HTMLTableRowElement[]} rows with an empty cell come last
   */
  function sorted(rows, column, descending) {
    const keyed = rows.map((row) => ({ row, key: textOf(row.cells[column]).replace(/^–$/, "0") }));
    keyed.sort((a, b) => Number(!a.key) - Number(!b.key) || collator.compare(a.key, b.key) * (descending ? -1 : 1));
    return keyed.map(({ row }) => row);
  }

  class Table {
    /** @param {HTMLTableElement} element */
    constructor(element) {
      this.element = element;
      this.frame = /** @type {HTMLElement} */ (element.parentElement);
      this.pager = element.dataset.choices ? /** @type {HTMLElement} */ (this.frame.nextElementSibling) : null;
      /** The rows that the page came with. */
      this.own = Array.from(element.tBodies[0].rows);
      /** @type {Promise<HTMLTableRowElement[]> | undefined} */
      this.all = undefined;
      this.limit = pageRows;
      // A page's main table has keys without a prefix: findings.html?owner=web.
      const name = element.dataset.name;
      this.prefix = document.querySelector(`main[data-page="${name}.html"]`) ? "" : `${name}.`;

      this.heads = Array.from(element.querySelectorAll("thead th"));
      this.columns = this.heads.map((head) => head.getAttribute("data-sort") ?? textOf(head).toLowerCase().replace(/\W+/g, "-"));

      /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
      this.controls = new Map();
      this.status = make("span", { role: "status" });
      this.clear = make("button", { type: "button", hidden: "" }, "Clear");
      this.more = make("button", { type: "button", class: "more", hidden: "" }, "Show more");
      this.more.onclick = () => this.show(this.unlisted ? pageRows : this.limit + pageRows);
      this.frame.after(this.more);
      /** The page came with none of its rows, and they have not been listed yet. */
      this.unlisted = "rows" in element.dataset;
      if (this.unlisted) {
        this.more.hidden = false;
        this.more.textContent = "List them all here";
        this.more.after(" ", this.status);
      } else {
        this.addTools(this.own);
      }
      this.ready = this.isFiltered() || this.get("sort") ? this.show(pageRows) : undefined;
    }

    /** @returns {boolean} */
    isFiltered() {
      return ["q", ...facets].some((key) => this.get(key));
    }

    /** @param {HTMLTableRowElement[]} rows */
    addTools(rows) {
      if (rows.length > 1) this.heads.forEach((head, i) => this.addSorter(head, this.columns[i]));
      // A short table needs no filters.
      const shortRows = rows.some((row) => facets.some((facet) => row.dataset[facet])) ? 5 : 20;
      if (rows.length > shortRows || this.isFiltered()) this.addFilters(rows);
    }

    /**
     * @param {string} key
     * @returns {string}
     */
    get(key) {
      return new URLSearchParams(location.search).get(this.prefix + key) ?? "";
    }

    /** @param {Record<string, string>} changes an empty value removes its key */
    set(changes) {
      const url = new URL(location.href);
      for (const [key, value] of Object.entries(changes)) {
        if (value) url.searchParams.set(this.prefix + key, value);
        else url.searchParams.delete(this.prefix + key);
      }
      history.replaceState(null, "", url);
      this.show(pageRows);
    }

    /**
     * @param {Element} head
     * @param {string} column
     */
    addSorter(head, column) {
      const text = textOf(head);
      const button = make("button", { type: "button" }, text);
      const order = head.matches(".n") ? [`-${column}`, column, ""] : [column, `-${column}`, ""];
      button.onclick = () => this.set({ sort: order[order.indexOf(this.get("sort")) + 1] ?? order[0] });
      const meaning = head.querySelector("a")?.getAttribute("href");
      head.replaceChildren(button, meaning ? make("a", { class: "meaning", href: meaning, "aria-label": `What “${text}” means` }) : "");
    }

    /** @param {HTMLTableRowElement[]} rows */
    addFilters(rows) {
      /** @type {Record<string, string[] | undefined>} */
      const choices = JSON.parse(this.element.dataset.choices ?? "{}");
      const bar = make("div", { class: "filters", role: "group", "aria-label": `Filters of ${this.frame.ariaLabel}` });
      this.controls.set("q", make("input", { type: "search", placeholder: "Filter by text", "aria-label": "Filter by text" }));
      for (const facet of facets) {
        const values = new Set(choices[facet] ?? rows.map((row) => row.dataset[facet] ?? ""));
        if (values.size < 2 && !this.get(facet)) continue;
        values.add(this.get(facet)).delete("");
        const options = [...values].sort(collator.compare).map((value) => make("option", { value }, labels.get(value) ?? value));
        this.controls.set(facet, make("select", { "aria-label": `Filter by ${facet}` }, make("option", { value: "" }, `Any ${facet}`), ...options));
      }
      for (const [key, control] of this.controls) {
        control.name = key;
        control.value = this.get(key);
        control.oninput = () => this.set({ [key]: control.value });
      }
      this.clear.onclick = () => {
        for (const control of this.controls.values()) control.value = "";
        this.set(Object.fromEntries(["q", ...facets].map((key) => [key, ""])));
        this.controls.get("q")?.focus();
      };
      bar.append(...this.controls.values(), this.clear, this.status);
      this.frame.before(bar);
    }

    /** @returns {Promise<HTMLTableRowElement[]>} the page's own rows in their order, then the rest, newest first */
    async loadAll() {
      if (this.unlisted) return carriedRows(this.element);
      if (!this.pager) return this.own;
      const scripts = Array.from(this.pager.querySelectorAll("a"), (a) => a.href.replace(/\.html$/, ".js"));
      const rows = rota.parseRows(/** @type {string[]} */ (await Promise.all(scripts.map(rota.load))));
      /** @param {HTMLTableRowElement} row */
      const identity = (row) => row.textContent + (row.querySelector(".finding a")?.getAttribute("href") ?? "");
      const places = new Map(this.own.map((row, i) => [identity(row), i]));
      const placed = rows.map((row) => ({ row, place: places.get(identity(row)) ?? this.own.length }));
      return placed.reverse().sort((a, b) => a.place - b.place).map(({ row }) => row);
    }

    /** @returns {Promise<HTMLTableRowElement[]>} loaded once, unless that fails */
    async allRows() {
      try {
        return await (this.all ??= this.loadAll());
      } catch (error) {
        this.all = undefined;
        throw error;
      }
    }

    /**
     * Puts a row that is not on the page at the top of the table.
     * @param {string} id
     * @returns {Promise<boolean>} whether the table has such a row
     */
    async addRow(id) {
      const row = (await this.allRows()).find((row) => row.id === id);
      if (!row) return false;
      if (!row.isConnected) this.element.tBodies[0].prepend(row);
      this.frame.hidden = false;
      rota.addControls(this.element);
      return true;
    }

    /** @param {number} limit of rows */
    async show(limit) {
      this.limit = limit;
      this.status.textContent = "Loading all the rows…";
      let all;
      try {
        all = await this.allRows();
      } catch {
        this.status.textContent = "Not all the rows loaded, so the table stays as it was. Reload the page.";
        return;
      }
      if (this.unlisted) {
        this.unlisted = this.frame.hidden = false;
        this.more.textContent = "Show more";
        this.addTools(all);
      }
      const wanted = facets.map((facet) => [facet, this.get(facet)]).filter(([, value]) => value);
      const words = this.get("q").toLowerCase().split(/\s+/).filter(Boolean);
      let rows = all.filter(
        (row) => wanted.every(([facet, value]) => row.dataset[facet] === value) && words.every((word) => row.textContent?.toLowerCase().includes(word)),
      );
      const descending = this.get("sort").startsWith("-");
      const column = this.columns.indexOf(this.get("sort").replace(/^-/, ""));
      if (column >= 0) rows = sorted(rows, column, descending);
      this.heads.forEach((head, i) => (head.ariaSort = i !== column ? null : descending ? "descending" : "ascending"));

      const filtered = wanted.length + words.length > 0;
      this.element.tBodies[0].replaceChildren(...rows.slice(0, limit));
      rota.addControls(this.element);
      this.status.textContent = filtered ? `${rows.length} of ${all.length} rows` : "";
      this.clear.hidden = !filtered;
      this.more.hidden = rows.length <= limit;
      if (this.pager) this.pager.hidden = true;
      const fold = this.element.closest("details");
      if (fold) fold.open = true;
    }
  }

  /** Earlier releases had one table, "diff", for what a run changed and what it carried. Links to its filters now apply to both. */
  function renameOldKeys() {
    const url = new URL(location.href);
    const old = [...url.searchParams].filter(([key]) => key.startsWith("diff."));
    for (const [key, value] of old) {
      url.searchParams.delete(key);
      for (const name of ["changed", "carried"]) url.searchParams.set(key.replace("diff", name), value);
    }
    if (old.length > 0) history.replaceState(null, "", url);
  }

  const notice = make("p", { class: "notice", role: "alert" });

  /** Goes to the row of the finding that the address of a run's page names, wherever that row is kept. */
  async function followRowLink() {
    notice.remove();
    const id = location.hash.slice(1);
    if (!/^F-[0-9a-f]+$/.test(id)) return;
    const numbered = location.pathname.match(/\/runs\/([^/~]+)~[^/]+$/);
    if (numbered && !document.getElementById(id)) return location.replace(`${numbered[1]}.html#${id}`);
    if (!document.querySelector("[data-lists-findings]")) return;
    try {
      await Promise.all(tables.map((table) => table.ready));
      const found = document.getElementById(id) || (await Promise.all(tables.map((table) => table.addRow(id)))).includes(true);
      if (location.hash !== `#${id}`) return; // The reader has gone on.
      if (found) {
        if (!document.querySelector(":target")) location.replace(location.href); // A row that came late is not the target yet.
        return rota.unfold();
      }
      notice.textContent = `This run does not list the finding ${id}.`;
    } catch {
      notice.textContent = `The row of ${id} did not load. Reload the page.`;
    }
    document.querySelector(".byline")?.after(notice);
  }

  renameOldKeys();
  const tables = Array.from(document.querySelectorAll("table"))
    .filter((element) => element.dataset.name)
    .map((element) => new Table(element));
  followRowLink();
  addEventListener("hashchange", followRowLink);
})();
