// @ts-check
// Replaces each time series' SVG with an interactive ECharts drawing of the
// same numbers. Without this file, or without ECharts, the SVG stays.
"use strict";

(() => {
  /**
   * @typedef {object} Chart
   * @property {(option: object) => void} setOption
   * @property {() => void} resize
   * @property {(action: object) => void} dispatchAction
   * @property {(part: string, at: number[]) => boolean} containPixel
   * @property {(part: object, at: number[]) => number[]} convertFromPixel
   */

  /**
   * @type {{init(host: Element, theme: null, options: object): Chart} | undefined}
   */
  const echarts = Reflect.get(window, "echarts");

  /**
   * @param {Element} element
   * @param {string} name
   * @returns {string}
   */
  const variable = (element, name) => getComputedStyle(element).getPropertyValue(name).trim();

  /**
   * The options that make a chart match the style sheet's current theme.
   * @param {Element} figure
   * @returns {object}
   */
  function theme(figure) {
    const [ink, muted, line, card] = ["--ink", "--muted", "--line", "--card"].map((name) => variable(figure, name));
    const axis = { axisLabel: { color: muted }, axisLine: { lineStyle: { color: line } }, splitLine: { lineStyle: { color: line } } };
    /** @param {Element} key */
    const band = (key) => ({
      silent: true, z: 0, itemStyle: { color: variable(key, "--k"), opacity: 0.16 }, label: { color: muted, opacity: 1 },
    });
    return {
      color: Array.from(figure.querySelectorAll(".legend li"), (key) => variable(key, "--k")),
      tooltip: { backgroundColor: card, borderColor: line, textStyle: { color: ink }, confine: true },
      dataZoom: [{ borderColor: line }],
      series: Array.from(figure.querySelectorAll(".legend li"), (key) => (key.matches(".k-replayed") ? { markArea: band(key) } : {})),
      xAxis: [{ ...axis, axisTick: { show: false, interval: 0 } }], // A band ends at a tick, so each column needs one.
      yAxis: [axis],
    };
  }

  /**
   * Gives each entry of the legend a box that shows or hides its series.
   * @param {Element} figure
   * @param {Chart} chart
   */
  function addSwitches(figure, chart) {
    for (const key of figure.querySelectorAll(".legend li")) {
      const name = key.textContent?.trim() ?? "";
      const box = rota.make("input", { type: "checkbox", checked: "", "aria-label": `Show ${name}` });
      box.onchange = () => chart.dispatchAction({ type: box.checked ? "legendSelect" : "legendUnSelect", name });
      key.prepend(box);
    }
  }

  /**
   * Makes a click on a column lead where its row of the table does. Only such a column shows a hand.
   * @param {Element} figure
   * @param {HTMLElement} host
   * @param {Chart} chart
   */
  function addLinks(figure, host, chart) {
    const links = Array.from(figure.querySelectorAll(".numbers tbody th"), (label) => label.querySelector("a"));
    /** @param {MouseEvent} event */
    const linkAt = (event) => {
      const { left, top } = host.getBoundingClientRect();
      const at = [event.clientX - left, event.clientY - top];
      return chart.containPixel("grid", at) ? links[chart.convertFromPixel({ gridIndex: 0 }, at)[0]] : null;
    };
    host.onmousemove = (event) => host.classList.toggle("leads", Boolean(linkAt(event)));
    host.onclick = (event) => linkAt(event)?.click();
  }

  for (const options of document.querySelectorAll('figure > script[type="application/json"]')) {
    const figure = options.parentElement;
    if (!echarts || !figure) continue;
    const host = document.createElement("div");
    host.className = "interactive";
    host.setAttribute("role", "img");
    host.setAttribute("aria-label", figure.querySelector("h2")?.textContent ?? "");
    options.after(host);
    figure.classList.add("upgraded");

    const chart = echarts.init(host, null, { renderer: "svg" });
    /** @type {{dataZoom: object[], series: object[]}} */
    const option = JSON.parse(options.textContent ?? "");
    Object.assign(option.dataZoom[0], { height: 16, bottom: 10, showDetail: false, showDataShadow: false, brushSelect: false });
    for (const series of option.series) Object.assign(series, { cursor: "default" });
    chart.setOption(option);
    addSwitches(figure, chart);
    addLinks(figure, host, chart);
    const restyle = () => chart.setOption(theme(figure));
    restyle();
    rota.built.then(restyle); // A stale site has other colours.
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);
    new ResizeObserver(() => chart.resize()).observe(host);
  }
})();
