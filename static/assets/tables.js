// @ts-check
// Sorts and filters tables, and keeps their state in the page's address. A long
// table's other rows are loaded when first needed, so that sorting, filters and
// links to rows cover all rows.
"use strict";

(() => {
  const { make } = rota;
  const { Query, Menu, Bar, menuKeys, collator } = filters;

  /**
   * @param {Element} cell
   * @returns {string} its text, without its <small> notes
   */
  const textOf = (cell) => Array.from(cell.childNodes, (node) => (node.nodeName === "SMALL" ? "" : node.textContent)).join("").trim();

  /**
   * @param {HTMLTableRowElement} element
   * @returns {Row} one that the build wrote as HTML
   */
  const builtRow = (element) => ({
    get: (key) => (key === "id" ? element.id : (element.dataset[key] ?? "")),
    has: (word) => [element.textContent, element.id, element.dataset.check].join(" ").toLowerCase().includes(word),
    cell: (column) => element.cells[column].dataset.order ?? textOf(element.cells[column]).replace(/^–$/, "0"),
    element: () => element,
  });

  /**
   * @param {Row[]} rows in the table's own order, which breaks ties
   * @param {number} column
   * @param {boolean} descending
   * @returns {Row[]} rows with an empty cell come last
   */
  function sorted(rows, column, descending) {
    const cells = rows.map((row) => row.cell(column));
    /** @type {Map<string, Row[]>} */
    const ties = new Map();
    cells.forEach((cell, i) => ties.get(cell)?.push(rows[i]) ?? ties.set(cell, [rows[i]]));
    // A date hides the time of day. If the table has its newest row first, the oldest of a day is its last.
    const newestFirst = cells.every((cell, i) => /^\d{4}-\d\d-\d\d/.test(cell) && (i === 0 || cell <= cells[i - 1]));
    return [...ties]
      .sort(([a], [b]) => Number(!a) - Number(!b) || collator.compare(a, b) * (descending ? -1 : 1))
      .flatMap(([, tied]) => (newestFirst && !descending ? tied.reverse() : tied));
  }

  class Table {
    /** @param {HTMLTableElement} element */
    constructor(element) {
      this.element = element;
      this.body = element.tBodies[0];
      this.frame = /** @type {HTMLElement} */ (element.parentElement);
      this.pager = "total" in element.dataset ? /** @type {HTMLElement} */ (this.frame.nextElementSibling) : null;
      /** The rows that the page came with. */
      this.own = Array.from(this.body.rows);
      /** It lists findings, and the index has its rows. */
      this.indexed = "members" in element.dataset;
      /** The page came with none of its rows, and they have not been listed yet. */
      this.unlisted = "rows" in element.dataset;
      /** @type {Promise<Row[]> | undefined} */
      this.loading = undefined;
      /** @type {Map<string, Row[]>} all rows, by the value of "sort" */
      this.orders = new Map();
      /** @type {Row[]} */
      this.passing = [];
      /** How many rows it shows at a time. A browser is slow to lay out many. */
      this.step = this.indexed ? 100 : 500;
      this.limit = this.step;

      // A page's main table has keys without a prefix, as has any table of findings: findings.html?owner=web.
      // In a portfolio, the name of such a table starts with "all-".
      const name = element.dataset.name ?? "";
      const main = this.indexed || document.querySelector(`main[data-page="${name.replace(/^all-/, "")}.html"]`);
      this.query = new Query(name, main ? "" : `${name}.`, () => this.show(this.step));
      this.heads = Array.from(element.querySelectorAll("thead th"));
      this.columns = this.heads.map((head) => head.getAttribute("data-sort") ?? textOf(head).toLowerCase().replace(/\W+/g, "-"));

      this.status = make("span", { role: "status" });
      this.sortMenu = make("select", { name: "sort", "aria-label": "Order of the rows" }, make("option", { value: "" }, "Sort"));
      this.sortMenu.onchange = () => this.query.set({ sort: [this.sortMenu.value] });
      this.download = make("button", { type: "button", class: "plain download" }, "Download these as CSV");
      this.download.onclick = () => this.saveCSV();
      /** @type {InstanceType<typeof Bar> | undefined} */
      this.bar = undefined;
      this.more = make("button", { type: "button", class: "more", hidden: "" }, "Show more");
      this.more.onclick = () => this.show(this.unlisted ? this.step : this.limit + this.step);
      this.frame.after(this.more);

      const asked = this.query.active().length > 0 || this.sort() !== "";
      if (this.unlisted) {
        this.more.hidden = false;
        this.more.textContent = "List them all here";
        this.more.after(" ", this.status);
      } else {
        this.addTools(this.own.map(builtRow));
        const total = element.dataset.total ?? this.own.length;
        this.more.hidden = asked || !this.indexed || !this.pager;
        if (!asked) this.status.textContent = `${total} of ${total} rows`;
      }
      this.element.ariaBusy = asked ? "true" : null;
      this.ready = asked ? this.show(this.step) : undefined;
    }

    sort() {
      return this.query.all("sort")[0] ?? "";
    }

    /** @param {Row[]} rows those at hand */
    addTools(rows) {
      if (rows.length > 1) this.heads.forEach((head, i) => this.addSorter(head, this.columns[i]));
      const active = this.query.active();
      const differing = this.element.dataset.keys?.split(" ") ?? menuKeys.filter((key) => rows.some((row) => row.get(key) !== rows[0].get(key)));
      // A short table needs no filters, unless someone has put its rows into groups.
      if (rows.length <= (differing.length > 0 ? 5 : 20) && active.length === 0 && !differing.includes("group")) {
        this.status.className = "unseen";
        this.frame.before(this.status);
        return;
      }
      const offered = menuKeys.filter((key) => differing.includes(key) || active.includes(key));
      const menus = offered.map((key) => new Menu(key, this.query, () => this.allRows()));
      this.bar = new Bar(this.frame.ariaLabel ?? "", this.query, menus, this.status);
      this.bar.text.after(this.sortMenu);
      if (this.indexed) this.bar.summary.append(this.download);
      this.frame.before(this.bar.element);
      this.bar.text.onfocus = () => this.allRows().catch(() => {}); // to be ready for the first key, which reports any failure
    }

    /**
     * @param {Element} head
     * @param {string} column
     */
    addSorter(head, column) {
      const text = textOf(head);
      const button = make("button", { type: "button" }, text);
      const order = head.matches(".n") ? [`-${column}`, column, ""] : [column, `-${column}`, ""];
      button.onclick = () => this.query.set({ sort: [order[order.indexOf(this.sort()) + 1] ?? order[0]] });
      const meaning = head.querySelector("a")?.getAttribute("href");
      head.replaceChildren(button, meaning ? make("a", { class: "meaning", href: meaning, "aria-label": `What “${text}” means` }) : "");
      this.sortMenu.append(make("option", { value: column }, `${text} ↑`), make("option", { value: `-${column}` }, `${text} ↓`));
    }

    /** @returns {Promise<Row[]>} the page's own rows in their order, then the rest: newest first, unless the table has an order */
    async load() {
      if (this.indexed) return findingIndex.rows(this.element);
      if (this.unlisted) return (await carriedRows(this.element)).map(builtRow);
      if (!this.pager) return this.own.map(builtRow);
      const scripts = Array.from(this.pager.querySelectorAll("a"), (a) => a.href.replace(/\.html$/, ".js"));
      const rows = rota.parseRows(/** @type {string[]} */ (await Promise.all(scripts.map(rota.load))));
      if ("ordered" in this.element.dataset) return rows.map(builtRow);
      /** @param {HTMLTableRowElement} row */
      const identity = (row) => row.textContent + (row.querySelector(".finding a")?.getAttribute("href") ?? "");
      const places = new Map(this.own.map((row, i) => [identity(row), i]));
      const placed = rows.map((row) => ({ row, place: places.get(identity(row)) ?? this.own.length }));
      return placed.reverse().sort((a, b) => a.place - b.place).map(({ row }) => builtRow(row));
    }

    /** @returns {Promise<Row[]>} loaded once, unless that fails */
    async allRows() {
      try {
        return await (this.loading ??= this.load());
      } catch (error) {
        this.loading = undefined;
        throw error;
      }
    }

    /**
     * Puts a row that is not on the page at the top of the table.
     * @param {string} id
     * @returns {Promise<boolean>} whether the table has such a row
     */
    async addRow(id) {
      const row = (await this.allRows()).find((row) => row.get("id") === id)?.element();
      if (!row) return false;
      if (!row.isConnected) this.body.prepend(row);
      this.frame.hidden = false;
      rota.addControls(this.element);
      return true;
    }

    /** @param {number} limit of rows */
    async show(limit) {
      this.limit = limit;
      this.bar?.update();
      this.status.textContent = "Loading the rows…";
      let all;
      try {
        all = await this.allRows();
      } catch {
        this.status.textContent = "Not all the rows loaded, so the table stays as it was. Reload the page.";
        this.status.className = "";
        return;
      } finally {
        this.element.ariaBusy = null;
      }
      if (this.unlisted) {
        this.unlisted = this.frame.hidden = false;
        this.more.textContent = "Show more";
        this.addTools(all);
      }
      const sort = this.sort();
      const descending = sort.startsWith("-");
      const column = this.columns.indexOf(sort.replace(/^-/, ""));
      if (column >= 0 && !this.orders.has(sort)) this.orders.set(sort, sorted(all, column, descending));
      this.heads.forEach((head, i) => (head.ariaSort = i !== column ? null : descending ? "descending" : "ascending"));
      this.sortMenu.value = column >= 0 ? sort : "";

      this.passing = this.query.apply(this.orders.get(sort) ?? all);
      this.body.replaceChildren(...this.passing.slice(0, limit).map((row) => row.element()));
      rota.addControls(this.element);
      this.status.textContent = `${this.passing.length} of ${all.length} rows`;
      this.download.hidden = this.passing.length === 0;
      this.more.hidden = this.passing.length <= limit;
      if (this.pager) this.pager.hidden = true;
      const fold = this.element.closest("details");
      if (fold) fold.open = true;
    }

    async saveCSV() {
      try {
        const all = await this.allRows();
        const text = await findingIndex.csv(this.query.apply(this.orders.get(this.sort()) ?? all));
        const href = URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" }));
        make("a", { href, download: "findings.csv" }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000); // The browser may first ask where to save it.
      } catch {
        this.status.textContent = "The rows of the CSV did not load. Reload the page.";
      }
    }
  }

  /** The tables that have the rows of a table of an earlier release, on a run's page. */
  const successors = new Map([
    ["arrived", ["new", "newly-reported", "reopened"]],
    ["unsettled", ["vanished", "changed", "carried"]],
    ["diff", ["fixed", "vanished", "moved", "waived", "not-checked", "changed", "carried"]],
  ]);

  /**
   * Keeps the addresses of earlier releases working. In those, the findings on a scope's page had a prefix too.
   * @param {(string | undefined)[]} names of the page's tables
   */
  function renameOldKeys(names) {
    const url = new URL(location.href);
    for (const [old, value] of [...url.searchParams]) {
      const [table, key] = old.split(".");
      const prefixes = table === "findings" ? [""] : successors.get(table)?.filter((name) => names.includes(name)).map((name) => `${name}.`);
      if (!key || !prefixes) continue;
      url.searchParams.delete(old);
      for (const prefix of prefixes) url.searchParams.append(prefix + key, value);
    }
    if (url.href !== location.href) history.replaceState(null, "", url);
  }

  const notice = make("p", { class: "notice", role: "alert" });

  /** Goes to the row that the address names, wherever that row is kept, and even if the filters leave it out. */
  async function followRowLink() {
    notice.remove();
    const id = location.hash.slice(1);
    if (!/^[A-Z]+-[0-9a-f]+$/.test(id)) return;
    const numbered = location.pathname.match(/\/runs\/([^/~]+)~[^/]+$/);
    if (numbered && !document.getElementById(id)) return location.replace(`${numbered[1]}.html#${id}`);
    try {
      await Promise.all(tables.map((table) => table.ready));
      const holders = tables.filter((table) => "rows" in table.element.dataset || table.own.some((row) => row.id));
      const found = document.getElementById(id) || (await Promise.all(holders.map((table) => table.addRow(id)))).includes(true);
      if (location.hash !== `#${id}`) return; // The reader has gone on.
      if (found) {
        if (!document.querySelector(":target")) location.replace(location.href); // A row that came late is not the target yet.
        rota.unfold();
        return document.getElementById(id)?.scrollIntoView({ block: "center" });
      }
      if (!document.querySelector("[data-lists-findings]")) return;
      notice.textContent = `This run does not list the finding ${id}.`;
    } catch {
      notice.textContent = `The row of ${id} did not load. Reload the page.`;
    }
    document.querySelector(".byline")?.after(notice);
  }

  const elements = Array.from(document.querySelectorAll("table")).filter((element) => element.dataset.name);
  renameOldKeys(elements.map((element) => element.dataset.name));
  const tables = elements.map((element) => new Table(element));
  followRowLink();
  addEventListener("hashchange", followRowLink);
})();
