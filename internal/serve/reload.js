// @ts-check
// Reloads the page after the next build. It polls, because a browser allows a
// host only six open streams, and a reader may have more tabs than that.
"use strict";

(() => {
  const shown = document.currentScript?.dataset.build;

  async function poll() {
    try {
      const response = await fetch("/.rota/build");
      if (response.ok && (await response.text()) !== shown) return location.reload();
    } catch {
      // The server has stopped, and may start again.
    }
    setTimeout(poll, 500);
  }
  poll();
})();
