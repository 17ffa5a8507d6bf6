// @ts-check
// Reads the index of all findings, which every table of findings shares. A row
// gets an element only once it is shown, so 50,000 of them are quick to filter.
"use strict";

const findingIndex = (() => {
  /** @typedef {{name: string, values: string[], of?: number[]}} Column */
  /** @typedef {Map<string, Column>} Part */

  const { make } = rota;
  const marks = new Map([
    ["late", "Late"],
    ["waived", "Waived since the last run"],
    ["verified", "Verified since the last run"],
    ["withdrawn", "Reopened since the last run"],
  ]);

  /**
   * @param {"findings" | "csv"} kind
   * @param {Iterable<number>} numbers from 0
   * @returns {Promise<Part[]>} by number
   */
  async function loadParts(kind, numbers) {
    /** @type {Part[]} */
    const parts = [];
    const loading = Array.from(numbers, async (n) => {
      const text = /** @type {string} */ (await rota.load(rota.address(`index/${kind}-${n + 1}.js`)));
      parts[n] = new Map(/** @type {Column[]} */ (JSON.parse(text)).map((column) => [column.name, column]));
    });
    await Promise.all(loading);
    return parts;
  }

  /**
   * @param {Column | undefined} column
   * @param {number} row
   * @returns {string}
   */
  const cellOf = (column, row) => (column ? column.values[column.of ? column.of[row] : row % column.values.length] : "");

  /** @implements {Row} */
  class Finding {
    /**
     * @param {HTMLTableElement} table
     * @param {Part} part
     * @param {number} partNumber
     * @param {number} row in the part
     */
    constructor(table, part, partNumber, row) {
      this.table = table;
      this.part = part;
      this.partNumber = partNumber;
      this.row = row;
      this.searched = "";
    }

    /** @param {string} key */
    get(key) {
      return cellOf(this.part.get(key), this.row);
    }

    /** @param {string} key */
    list(key) {
      return this.get(key).split(SEPARATOR).filter(Boolean);
    }

    place() {
      return this.get("path") && this.get("line") ? `${this.get("path")}:${this.get("line")}` : this.get("path");
    }

    text() {
      if (!this.searched) {
        const shown = `${this.get("class")} ${this.get("severity")} ${this.get("title")} ${this.get("rule")} ${this.place()} ${this.get("origin")}`;
        const marked = this.get("mark") && this.list("mark").map((mark) => marks.get(mark));
        const others = `${this.get("id")} ${this.get("check")} ${this.get("scope")} ${this.get("owner")} ${this.get("first")} ${marked}`;
        this.searched = `${shown} ${others}`.toLowerCase();
      }
      return this.searched;
    }

    /** @param {number} column */
    cell(column) {
      return this.get(["class", "severity", "title", this.table.matches(".of-scope") ? "owner" : "scope", "first"][column]);
    }

    /** The same as the template "findings-row". */
    element() {
      const ofScope = this.table.matches(".of-scope");
      /** @param {string} term */
      const meaning = (term) => `${this.table.dataset.guide}#${term.toLowerCase().replaceAll(",", "").replaceAll(" ", "-")}`;
      const tags = this.list("tags").flatMap((tag) => {
        const [colour, ...words] = tag.split(" ");
        return [" ", make("a", { class: `tag k-${colour}`, href: meaning(words.join(" ")) }, words.join(" "))];
      });

      const details = make("small", {});
      const rule = this.get("rule") || this.get("check");
      const source = ofScope && this.get("source").replace(/#L$/, `#L${this.get("line")}`);
      const origin = this.get("origin");
      if (rule) details.append(make("span", {}, rule), " ");
      if (this.place()) details.append(make("code", {}, source ? make("a", { href: source }, this.place()) : this.place()), " ");
      if (origin) details.append(make("a", { class: "term", href: meaning(origin) }, origin), " ");
      details.append(this.get("id"));

      const owners = this.list("owner").join(", ");
      const scopePage = this.get("scopePage");
      const scope = scopePage ? make("a", { href: rota.address(scopePage) }, this.get("scope")) : this.get("scope");
      const notes = [this.get("retired") && "retired, so not in the totals", owners].filter(Boolean).map((note) => make("small", {}, note));
      return make(
        "tr",
        {},
        make("td", {}, ...tags.slice(1)),
        make("td", { class: `severity ${this.get("severity")}` }, this.get("severity")),
        make("td", { class: "finding" }, make("a", { href: rota.address(`findings/${this.get("id")}.html`) }, this.get("title")), details),
        make("td", { class: "name" }, ...(ofScope ? [owners || "None"] : [scope, ...notes])),
        make("td", { class: "short" }, this.get("first")),
      );
    }
  }

  /**
   * @param {HTMLTableElement} table
   * @returns {Promise<Row[]>} its findings, the most urgent first
   */
  async function rows(table) {
    const perPart = Number(table.dataset.perPart);
    const counts = (table.dataset.members ?? "").split(" ").map(Number);
    /** @type {number[]} */
    const positions = [];
    const needed = new Set();
    for (let i = 0, next = 0; i < counts.length; i += 2) {
      next += counts[i];
      for (const end = next + counts[i + 1]; next < end; next++) {
        positions.push(next);
        needed.add(Math.floor(next / perPart));
      }
    }
    const parts = await loadParts("findings", needed);

    // Most findings tie, so grouping them is quicker than sorting them.
    /** @type {Map<string, Finding[]>} */
    const byUrgency = new Map();
    for (const position of positions) {
      const n = Math.floor(position / perPart);
      const finding = new Finding(table, parts[n], n, position % perPart);
      const urgency = finding.get("urgency");
      byUrgency.get(urgency)?.push(finding) ?? byUrgency.set(urgency, [finding]);
    }
    return [...byUrgency].sort(([a], [b]) => Number(a) - Number(b)).flatMap(([, findings]) => findings);
  }

  /**
   * @param {Row[]} chosen some of a table's findings, and at least one
   * @returns {Promise<string>} their rows of findings.csv. The build has guarded the cells against formulas.
   */
  async function csv(chosen) {
    const findings = /** @type {Finding[]} */ (chosen);
    const parts = await loadParts("csv", new Set(findings.map((finding) => finding.partNumber)));
    const { lastRuns = {} } = await rota.built;
    const names = [...parts[findings[0].partNumber].keys()];
    const records = findings.map((finding) =>
      names.map((name) => cellOf(parts[finding.partNumber].get(name), finding.row) || (lastRuns[finding.get("scope")][name] ?? "")),
    );
    /** @param {string} cell */
    const quoted = (cell) => (/^\s|[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    return [names, ...records].map((cells) => `${cells.map(quoted).join(",")}\n`).join("");
  }

  return { rows, csv, marks };
})();
