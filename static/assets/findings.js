// @ts-check
// Reads the index of all findings, which every table of findings shares. A row
// gets an element only once it is shown, so 50,000 of them are quick to filter.
"use strict";

const findingIndex = (() => {
  /** @typedef {{name: string, values: string[], of?: number[]}} Column */

  const { make } = rota;
  const marks = new Map([
    ["late", "Late"],
    ["waived", "Waived since the last run"],
    ["verified", "Verified since the last run"],
    ["withdrawn", "Reopened since the last run"],
  ]);

  /** The columns that the text filter searches. */
  const searched = ["id", "title", "path", "line", "class", "severity", "rule", "check", "scope", "owner", "origin", "first", "mark"];

  /** One file of the index: some findings, as columns. */
  class Part {
    /**
     * @param {number} number from 0
     * @param {Column[]} columns
     */
    constructor(number, columns) {
      this.number = number;
      this.columns = new Map(columns.map((column) => [column.name, column]));
      /** @type {Map<string, Uint8Array>} */
      this.matches = new Map();
    }

    /**
     * @param {string} name of a column
     * @param {number} row
     * @returns {string}
     */
    cell(name, row) {
      const column = this.columns.get(name);
      return column ? column.values[column.of ? column.of[row] : row % column.values.length] : "";
    }

    /**
     * @param {number} row
     * @returns {string} its path and line
     */
    place(row) {
      const [path, line] = [this.cell("path", row), this.cell("line", row)];
      return path && line ? `${path}:${line}` : path;
    }

    /**
     * Looks at each value once, however many rows have it.
     * @param {string} word in lower case
     * @returns {Uint8Array} 1 for each row that has it
     */
    rowsWith(word) {
      const known = this.matches.get(word);
      if (known) return known;
      const rows = new Uint8Array(Math.max(...Array.from(this.columns.values(), ({ values, of }) => (of ?? values).length)));
      for (const name of searched) {
        const { values, of } = /** @type {Column} */ (this.columns.get(name));
        const found = values.map((value) => (name === "mark" ? marksInWords(value) : value).toLowerCase().includes(word));
        if (!found.includes(true)) continue;
        for (let row = 0; row < rows.length; row++) if (found[of ? of[row] : row % values.length]) rows[row] = 1;
      }
      if (/:\d*$/.test(word)) {
        for (let row = 0; row < rows.length; row++) if (this.place(row).toLowerCase().includes(word)) rows[row] = 1;
      }
      this.matches.set(word, rows);
      return rows;
    }
  }

  /** @param {string} value of the column "mark" */
  const marksInWords = (value) => value.split(SEPARATOR).map((mark) => marks.get(mark)).join(" ");

  /**
   * @param {"findings" | "csv"} kind
   * @param {Iterable<number>} numbers
   * @returns {Promise<Part[]>} by number
   */
  async function loadParts(kind, numbers) {
    /** @type {Part[]} */
    const parts = [];
    const loading = Array.from(numbers, async (n) => {
      parts[n] = new Part(n, JSON.parse(/** @type {string} */ (await rota.load(rota.address(`index/${kind}-${n + 1}.js`)))));
    });
    await Promise.all(loading);
    return parts;
  }

  /** @implements {Row} */
  class Finding {
    /**
     * @param {HTMLTableElement} table
     * @param {Part} part
     * @param {number} row in the part
     */
    constructor(table, part, row) {
      this.table = table;
      this.part = part;
      this.row = row;
    }

    /** @param {string} key */
    get(key) {
      return this.part.cell(key, this.row);
    }

    /** @param {string} key */
    list(key) {
      return this.get(key).split(SEPARATOR).filter(Boolean);
    }

    /** @param {string} word */
    has(word) {
      return this.part.rowsWith(word)[this.row] === 1;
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
      const [place, origin] = [this.part.place(this.row), this.get("origin")];
      if (rule) details.append(make("span", {}, rule), " ");
      if (place) details.append(make("code", {}, source ? make("a", { href: source }, place) : place), " ");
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
      const finding = new Finding(table, parts[Math.floor(position / perPart)], position % perPart);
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
    const parts = await loadParts("csv", new Set(findings.map((finding) => finding.part.number)));
    const { lastRuns = {} } = await rota.built;
    const names = [...parts[findings[0].part.number].columns.keys()];
    const records = findings.map((finding) =>
      names.map((name) => parts[finding.part.number].cell(name, finding.row) || (lastRuns[finding.get("scope")][name] ?? "")),
    );
    /** @param {string} cell */
    const quoted = (cell) => (/^\s|[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    return [names, ...records].map((cells) => `${cells.map(quoted).join(",")}\n`).join("");
  }

  return { rows, csv, marks };
})();
