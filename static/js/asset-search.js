// The header's search box: "/" goes to it, assets are suggested as one types, and the arrow keys go through them.
import { Widget } from "./dom.js";

const PAUSE_MS = 120;

class AssetSearch extends Widget {
  start() {
    this.input = this.querySelector("input");
    this.list = this.querySelector("div");
    this.input.addEventListener("input", () => this.typed());
    this.addEventListener("keydown", (event) => this.keyed(event));
    this.addEventListener("focusout", ({ relatedTarget }) => this.contains(relatedTarget) || this.close());
    this.list.addEventListener("mousedown", (event) => event.preventDefault()); // Safari gives a clicked link no focus
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select, textarea")) return;
      event.preventDefault();
      this.input.focus();
      this.input.select();
    });
  }

  close() {
    this.asking?.abort();
    this.list.hidden = true;
  }

  typed() {
    const q = this.input.value.trim();
    if (!q) return this.close();
    this.asking?.abort();
    const { signal } = (this.asking = new AbortController());
    setTimeout(() => this.suggest(q, signal).catch(() => signal.aborted || this.close()), PAUSE_MS);
  }

  async suggest(q, signal) {
    const response = await fetch(`${this.dataset.url}?${new URLSearchParams({ q })}`, { signal });
    if (!response.ok || response.redirected) return this.close();
    this.list.innerHTML = await response.text();
    this.list.hidden = false;
  }

  keyed(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      this.input.focus();
      this.close();
    } else if (step) {
      event.preventDefault();
      if (this.list.hidden) return this.typed();
      this.asking?.abort(); // a late answer would replace the link that has the focus
      const stops = [this.input, ...this.list.querySelectorAll("a")];
      stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    } else if (event.key === "Backspace" || event.key.length === 1) this.input.focus();
  }
}

customElements.define("asset-search", AssetSearch);
