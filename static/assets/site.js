// @ts-check
// Adds to every page: a warning once the site is out of date, copy buttons, and
// links to rows. It also holds what the other scripts share. Every page is
// readable without scripts.
"use strict";

/** @typedef {{asOf: string, windowDays: number, search: string[], lastRuns?: Record<string, Record<string, string>>}} Built */

/**
 * A row of a table, which need not have an element yet.
 * @typedef {object} Row
 * @property {(key: string) => string} get its value for a filter; several values are joined by SEPARATOR
 * @property {(word: string) => boolean} has whether its text has a word, which is in lower case
 * @property {(column: number) => string} cell what a column sorts it by
 * @property {() => HTMLTableRowElement} element
 */

const SEPARATOR = "\x1f";

var rota = (() => {
  // The script's own address would not do, since the projects of a portfolio share it.
  const top = /** @type {HTMLAnchorElement} */ (document.querySelector(".masthead .site")).href;
  /** @type {WeakMap<Element, unknown>} */
  const received = new WeakMap();

  /**
   * Makes an element. A string among its children is text, and never markup.
   * @template {keyof HTMLElementTagNameMap} Name
   * @param {Name} name
   * @param {Record<string, string>} attributes
   * @param {(Node | string)[]} children
   * @returns {HTMLElementTagNameMap[Name]}
   */
  function make(name, attributes, ...children) {
    const element = document.createElement(name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    element.append(...children);
    return element;
  }

  /**
   * @param {string} path from the top of the site
   * @returns {string}
   */
  const address = (path) => new URL(path, top).href;

  /**
   * Loads one of the site's data files. They are scripts that call receive,
   * because a page opened from disk may not fetch.
   * @param {string} src
   * @returns {Promise<unknown>}
   */
  const load = (src) =>
    new Promise((resolve, reject) => {
      const script = make("script", { src });
      script.onload = () => (received.has(script) ? resolve(received.get(script)) : reject(new Error(`${src} has no data`)));
      script.onerror = () => reject(new Error(`${src} did not load`));
      document.head.append(script);
    });

  /** @param {unknown} value */
  function receive(value) {
    if (document.currentScript) received.set(document.currentScript, value);
  }

  /**
   * @param {string[]} html rows from a data file, which the build escaped as it did the page's
   * @returns {HTMLTableRowElement[]}
   */
  function parseRows(html) {
    const parsed = make("template", {});
    parsed.innerHTML = html.join("");
    return Array.from(parsed.content.querySelectorAll("tr"));
  }

  /** @param {Built} built */
  function warnIfStale({ asOf, windowDays }) {
    const days = (Date.now() - Date.parse(asOf)) / 864e5;
    if (days <= 2 * windowDays) return;
    document.documentElement.classList.add("stale");
    const age = ` It shows the state on ${asOf.slice(0, 10)}, ${Math.floor(days)} days ago, which is over two windows.`;
    const warning = make("p", {}, make("strong", {}, "This site is out of date."), age, " Check the job that runs reviews and builds it.");
    document.querySelector("header")?.append(make("div", { class: "banner", role: "alert" }, warning));
  }

  /** @param {Element} code */
  function copyButton(code) {
    const button = make("button", { type: "button", "aria-label": `Copy ${code.textContent}` });
    button.onclick = async () => {
      try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.className = "done";
        announce("Copied.");
        setTimeout(() => (button.className = ""), 2000);
      } catch {
        // Plain HTTP has no clipboard.
        getSelection()?.selectAllChildren(code);
        announce("Selected. Copy it with the keyboard.");
      }
    };
    return button;
  }

  const announcer = document.querySelector("footer")?.appendChild(make("p", { class: "unseen", role: "status" }));

  /** @param {string} text */
  const announce = (text) => announcer?.replaceChildren(text);

  /**
   * Adds the buttons and row links that are missing from a part of the page.
   * @param {ParentNode} part
   */
  function addControls(part) {
    for (const code of part.querySelectorAll(".copy > code:last-child")) code.after(copyButton(code));
    for (const row of part.querySelectorAll("tr[id]:not(:has(.anchor))")) {
      row.querySelector(".finding > small")?.before(make("a", { class: "anchor", href: `#${row.id}`, "aria-label": "Link to this row" }));
    }
  }

  /** Opens the collapsed section that holds the target of the address. */
  function unfold() {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest("details");
    if (!fold) return;
    fold.open = true;
    target?.scrollIntoView();
  }

  addControls(document);
  unfold();
  addEventListener("hashchange", unfold);
  const built = /** @type {Promise<Built>} */ (load(address("built.js")));
  built.then(warnIfStale);
  return { make, address, load, receive, parseRows, addControls, unfold, built };
})();
