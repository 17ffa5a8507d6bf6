// @ts-check
// Gives the rows that a run carried unchanged, where they are too many for its
// page. They come from scripts that all runs of the scope share.
"use strict";

/**
 * A row, for the runs of its scope from one until another. Lines has each run in which its line number shifted, with the new one.
 * @typedef {{html: string, rank: number, from: number, until?: number, lines?: [number, number][]}} CarriedRow
 */

/**
 * @param {HTMLTableElement} table
 * @returns {Promise<HTMLTableRowElement[]>} as of the page's run, by class and then by severity
 */
async function carriedRows(table) {
  const run = Number(table.dataset.run);
  const scripts = Array.from({ length: Number(table.dataset.parts) }, (_, i) => `${table.dataset.rows}${i + 1}.js`);
  const parts = /** @type {CarriedRow[][]} */ (await Promise.all(scripts.map(rota.load)));
  const carried = parts.flat().filter(({ from, until }) => from <= run && run < (until ?? Infinity));
  const rows = rota.parseRows(carried.map(({ html }) => html)).map((row, i) => {
    const shift = carried[i].lines?.findLast(([since]) => since <= run);
    const place = row.querySelector(".finding code");
    if (shift && place) place.textContent = (place.textContent ?? "").replace(/\d+$/, String(shift[1]));
    return { row, rank: carried[i].rank, severity: row.dataset.severity ?? "P9" };
  });
  return rows.sort((a, b) => a.rank - b.rank || a.severity.localeCompare(b.severity)).map(({ row }) => row);
}
