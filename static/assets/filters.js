// @ts-check
// The filters of a table: what its page's address asks for, which rows pass, and
// the controls. docs/filters.md describes the keys.
"use strict";

const filters = (() => {
  const { make } = rota;
  const none = "(none)";
  const collator = new Intl.Collator("en", { numeric: true });

  /** The keys that have a menu, with its name. facets.go has the same keys. */
  const menus = new Map([
    ["state", "State"], ["severity", "Severity"], ["rule", "Rule"], ["owner", "Owner"], ["scope", "Scope"], ["check", "Check"],
    ["class", "Class"], ["mark", "Mark"], ["reviewer", "Reviewer"], ["verifier", "Verifier"], ["feature", "Feature"],
    ["group", "Group"], ["project", "Project"], ["kind", "Kind"],
  ]);
  /** The keys that take a range of dates. */
  const dates = new Map([
    ["since", "Open since"], ["new", "New"], ["baseline", "In a baseline"], ["newly-reported", "Newly reported"],
    ["reopened", "Reopened"], ["fixed", "Fixed"],
  ]);
  const names = new Map([...menus, ["path", "Path"], ...dates]);
  const keys = [...names.keys(), "q"];

  /** Values are in people's links, so they cannot change. These are shown under another name, by key or by table and key. */
  const labels = new Map([
    ["state", new Map([["open", "Open"], ["Earns nothing", "Does not count"]])],
    ["signoffs.state", new Map([["Reviewed", "Signed off"], ["Changed since review", "Changed since sign-off"]])],
    ["mark", new Map([...findingIndex.marks, ["partial", "Partial"], ["replayed", "Replayed"]])],
  ]);

  /**
   * @param {string} range FROM..TO with either end optional, or one day
   * @returns {[string, string] | undefined}
   */
  function endsOf(range) {
    const [from, to = from, extra] = range.split("..");
    return extra === undefined && [from, to].every((day) => /^(\d{4}-\d\d-\d\d)?$/.test(day)) ? [from, to] : undefined;
  }

  /**
   * @param {string} range
   * @returns {string}
   */
  function rangeInWords(range) {
    const ends = endsOf(range);
    if (!ends) return `“${range}”, which is not YYYY-MM-DD..YYYY-MM-DD`;
    const [from, to] = ends;
    if (from === to) return from || "any day";
    return from && to ? `${from} to ${to}` : from ? `${from} or later` : `${to} or earlier`;
  }

  /**
   * @param {string} key
   * @param {string} own a row's value
   * @param {string} wanted
   * @returns {boolean}
   */
  function fits(key, own, wanted) {
    if (!own) return wanted === none;
    if (key === "path") return own === wanted || own.startsWith(wanted.endsWith("/") ? wanted : `${wanted}/`);
    if (!dates.has(key)) return own.split(SEPARATOR).includes(wanted);
    const ends = endsOf(wanted);
    return !!ends && ends[0] <= own && (!ends[1] || own <= ends[1]);
  }

  /** The part of the page's address that belongs to one table. */
  class Query {
    /**
     * @param {string} table its name
     * @param {string} prefix of its keys
     * @param {() => void} onChange
     */
    constructor(table, prefix, onChange) {
      this.table = table;
      this.prefix = prefix;
      this.onChange = onChange;
    }

    /**
     * @param {string} key
     * @returns {string[]}
     */
    all(key) {
      return [...new Set(new URLSearchParams(location.search).getAll(this.prefix + key))].filter(Boolean);
    }

    /** @param {Record<string, string[]>} changes */
    set(changes) {
      const url = new URL(location.href);
      for (const [key, values] of Object.entries(changes)) {
        url.searchParams.delete(this.prefix + key);
        for (const value of values.filter(Boolean)) url.searchParams.append(this.prefix + key, value);
      }
      history.replaceState(null, "", url);
      this.onChange();
    }

    /** @returns {string[]} the keys that it filters by */
    active() {
      return keys.filter((key) => this.all(key).length > 0);
    }

    /**
     * @param {Row[]} rows
     * @param {string} [except] a key to ignore
     * @returns {Row[]} those that have one value of each key, and every word
     */
    apply(rows, except) {
      for (const key of this.active().filter((key) => key !== except)) {
        const wanted = this.all(key);
        if (key === "q") {
          const words = wanted.join(" ").toLowerCase().split(/\s+/);
          rows = rows.filter((row) => words.every((word) => row.has(word)));
          continue;
        }
        /** @type {Map<string, boolean>} */
        const verdicts = new Map(); // Most rows share their value with many others.
        rows = rows.filter((row) => {
          const own = row.get(key);
          let passes = verdicts.get(own);
          if (passes === undefined) verdicts.set(own, (passes = wanted.some((value) => fits(key, own, value))));
          return passes;
        });
      }
      return rows;
    }

    /**
     * @param {string} key
     * @param {string} value
     * @returns {string} as readers see it
     */
    label(key, value) {
      if (value === none) return "None";
      if (dates.has(key)) return rangeInWords(value);
      return labels.get(`${this.table}.${key}`)?.get(value) ?? labels.get(key)?.get(value) ?? value;
    }
  }

  /** A button that opens a list of checkboxes, one for each value of a key. */
  class Menu {
    /** A list of more values has a box to search them. */
    static few = 10;

    /**
     * @param {string} key
     * @param {Query} query
     * @param {() => Promise<Row[]>} rows
     */
    constructor(key, query, rows) {
      this.key = key;
      this.query = query;
      this.rows = rows;
      const name = names.get(key) ?? key;
      this.button = make("button", { type: "button", name: key, "aria-expanded": "false" }, name);
      this.search = make("input", { type: "search", placeholder: "Find", "aria-label": `Find a value of ${name}` });
      this.list = make("div", { class: "choices" });
      this.panel = make("div", { role: "group", "aria-label": name, tabindex: "-1", hidden: "" }, this.search, this.list);
      this.element = make("div", { class: "menu" }, this.button, this.panel);

      this.button.onclick = () => (this.panel.hidden ? this.open() : this.close());
      this.search.oninput = () => {
        const text = this.search.value.trim().toLowerCase();
        for (const label of this.list.querySelectorAll("label")) label.hidden = !label.childNodes[1].textContent?.toLowerCase().includes(text);
      };
      this.list.onchange = () => query.set({ [key]: this.boxes().filter((box) => box.checked).map((box) => box.value) });
      this.element.onkeydown = (event) => this.onKey(event);
      for (const type of ["pointerdown", "focusin"]) {
        addEventListener(type, (event) => this.element.contains(/** @type {Node} */ (event.target)) || this.close());
      }
    }

    boxes() {
      return Array.from(this.list.querySelectorAll("input"));
    }

    async open() {
      this.panel.hidden = false;
      this.button.ariaExpanded = "true";
      this.search.hidden = true;
      this.search.value = "";
      this.list.replaceChildren(make("p", {}, "Loading…"));
      this.panel.style.setProperty("--button-left", `${this.button.offsetLeft}px`);
      try {
        this.fill(await this.rows());
      } catch {
        this.list.replaceChildren(make("p", {}, "The rows did not load. Reload the page."));
      }
    }

    close() {
      this.panel.hidden = true;
      this.button.ariaExpanded = "false";
    }

    /** @param {Row[]} rows Each value says how many of them have it, and pass the other filters. */
    fill(rows) {
      const chosen = this.query.all(this.key);
      const counts = new Map(chosen.map((value) => [value, 0]));
      for (const row of this.query.apply(rows, this.key)) {
        for (const value of (row.get(this.key) || none).split(SEPARATOR)) counts.set(value, (counts.get(value) ?? 0) + 1);
      }
      const long = counts.size > Menu.few;
      /** @param {string} value */
      const rank = (value) => (value === "open" ? -1 : value === none ? 1 : 0);
      const sorted = [...counts].sort(([a, m], [b, n]) => {
        const byUse = Number(chosen.includes(b)) - Number(chosen.includes(a)) || n - m;
        return (long ? byUse : rank(a) - rank(b)) || collator.compare(a, b);
      });
      const choices = sorted.map(([value, n]) => {
        const box = make("input", { type: "checkbox", value, tabindex: "-1" }); // The arrow keys move among them, so Tab can leave.
        box.checked = chosen.includes(value);
        return make("label", {}, box, this.query.label(this.key, value), make("span", {}, String(n)));
      });
      this.list.replaceChildren(...(choices.length > 0 ? choices : [make("p", {}, "No row passes the other filters.")]));
      this.search.hidden = !long;
      const first = this.boxes()[0];
      if (first) first.tabIndex = 0;
      const touch = matchMedia("(pointer: coarse)").matches; // There the keyboard would cover the list.
      (long && !touch ? this.search : first)?.focus();
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
      if (this.panel.hidden || event.isComposing) return;
      const shown = this.boxes().filter((box) => !box.parentElement?.hidden);
      if (event.key === "Escape") {
        this.close();
        this.button.focus();
      } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
        const stops = this.search.hidden ? shown : [this.search, ...shown];
        stops[stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
      } else if (event.key === "Enter" && event.target instanceof HTMLInputElement) {
        (event.target === this.search ? shown[0] : event.target)?.click();
      } else {
        return;
      }
      event.preventDefault();
    }
  }

  /** The controls above a table. Their second line says how many rows pass, and has a button to remove each filter. */
  class Bar {
    /**
     * @param {string} title of the table
     * @param {Query} query
     * @param {Menu[]} shownMenus
     * @param {Element} status
     */
    constructor(title, query, shownMenus, status) {
      this.query = query;
      this.menus = shownMenus;
      this.text = make("input", { type: "search", name: "q", placeholder: "Filter by text", "aria-label": "Filter by text" });
      this.text.value = query.all("q").join(" ");
      this.text.oninput = () => query.set({ q: [this.text.value] });
      this.chips = make("span", { class: "chips" });
      this.clear = make("button", { type: "button", class: "plain clear" }, "Clear all");
      this.clear.onclick = () => {
        this.text.value = "";
        this.remove(keys);
      };
      this.summary = make("div", {}, status, this.chips, this.clear);
      const controls = make("div", {}, this.text, ...shownMenus.map((menu) => menu.element));
      this.element = make("div", { class: "filters", role: "group", "aria-label": `Filters of ${title}`, tabindex: "-1" }, controls, this.summary);
      this.update();
    }

    /** @param {string[]} removed keys */
    remove(removed) {
      this.element.focus(); // The button that has the focus is about to go.
      this.query.set(Object.fromEntries(removed.map((key) => [key, []])));
    }

    update() {
      const active = this.query.active();
      const chips = active.filter((key) => key !== "q").map((key) => {
        const text = `${names.get(key)}: ${this.query.all(key).map((value) => this.query.label(key, value)).join(" or ")}`;
        const chip = make("button", { type: "button", class: "chip", "aria-label": `Remove the filter ${text}` }, text);
        chip.onclick = () => this.remove([key]);
        return chip;
      });
      this.chips.replaceChildren(...chips);
      this.clear.hidden = active.length === 0;
      for (const menu of this.menus) menu.button.classList.toggle("chosen", active.includes(menu.key));
    }
  }

  return { Query, Menu, Bar, menuKeys: [...menus.keys()], collator };
})();
