// Uploads photos a few at a time, each with its own progress and outcome. One bad file never stops the rest.
import { element, Widget } from "./dom.js";
import { refresh } from "./live.js";
import { forget, send } from "./uploads.js";

const AT_ONCE = 3;
const RETRY_AFTER_MS = [1000, 4000, 15_000];

async function* filesIn(entry) {
  if (entry.isFile) return yield await new Promise((resolve, reject) => entry.file(resolve, reject));
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) yield* filesIn(child);
  }
}

/** Two cameras' files may share a name, a size and a time, but then they differ in the middle. */
async function keyOf(file, metadata) {
  const middle = await file.slice(file.size / 2, file.size / 2 + 32).arrayBuffer();
  return JSON.stringify([metadata, file.size, file.lastModified, ...new Uint8Array(middle)]);
}

class PhotoDrop extends Widget {
  waiting = [];
  sending = 0;
  counts = { all: 0, stored: 0, duplicate: 0, unpacking: 0, refused: 0, lost: 0, waiting: 0, sending: 0 };

  start() {
    const input = this.querySelector("input");
    input.addEventListener("change", () => {
      for (const file of input.files) this.add(file);
      input.value = "";
    });
    document.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      this.classList.add("dragging");
    });
    document.addEventListener("dragleave", () => this.classList.remove("dragging"));
    document.addEventListener("drop", (event) => this.dropped(event));
    addEventListener("beforeunload", (event) => this.sending && event.preventDefault());
  }

  async dropped(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    this.classList.remove("dragging");
    const items = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    for (const [entry, file] of items) {
      if (entry?.isDirectory) for await (const inside of filesIn(entry)) this.add(inside);
      else if (file) this.add(file);
    }
    this.scrollIntoView({ block: "center", behavior: "smooth" });
  }

  add(file) {
    const upload = { file, section: this.querySelector("select")?.value, row: element("li") };
    this.querySelector("ul").append(upload.row);
    this.counts.all += 1;
    this.queue(upload);
  }

  queue(upload) {
    this.show(upload, "waiting", this.dataset.waiting);
    this.waiting.push(upload);
    this.next();
  }

  async next() {
    if (this.sending >= AT_ONCE || !this.waiting.length) return;
    const upload = this.waiting.shift();
    this.sending += 1;
    await this.send(upload).then((receipt) => this.settle(upload, receipt), (error) => this.fail(upload, error));
    this.sending -= 1;
    this.next();
    if (!this.sending) refresh().catch(() => {});
  }

  /** The same file, dropped again after a reload, goes on where it stopped. */
  async send(upload) {
    const { file, section } = upload;
    const { url: endpoint, sender, network, survey } = this.dataset;
    const metadata = { filename: file.name, sender, network, survey, section };
    const key = await keyOf(file, metadata);
    const bar = element("progress", { max: 1, value: 0, ariaLabel: file.name });
    let tries = 0;
    const onProgress = (share) => {
      if (share > bar.value) [bar.value, tries] = [share, 0];
      if (share === 1) bar.replaceWith(this.dataset.checking);
    };
    for (;;) {
      this.show(upload, "sending", bar);
      try {
        const receipt = await send(file, { key, endpoint, metadata, onProgress });
        forget(key);
        return receipt;
      } catch (error) {
        if (error.reason !== "away" || tries === RETRY_AFTER_MS.length) throw error;
        await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER_MS[tries++]));
      }
    }
  }

  settle(upload, { result, message, link }) {
    this.show(upload, result, result === "unpacking" ? element("a", { href: link }, message) : message);
  }

  fail(upload, error) {
    if (error.status === 413) return this.show(upload, "refused", error.message);
    const again = element("button", { className: "btn btn-sm", onclick: () => this.queue(upload) }, this.dataset.retry);
    this.show(upload, "lost", error.reason === "signedOut" ? this.dataset.signedOut : (error.status && error.message) || this.dataset.lost, again);
  }

  show({ row, file }, state, ...said) {
    if (row.className) this.counts[row.className] -= 1;
    this.counts[(row.className = state)] += 1;
    row.replaceChildren(element("span", {}, file.name), ...said);
    const summary = this.querySelector(".summary");
    const parts = this.dataset.summary.split(", ").filter((part, index) => !index || this.counts[part.match(/\{(\w+)\}/)[1]]);
    summary.textContent = parts.join(", ").replace(/\{(\w+)\}/g, (_, name) => this.counts[name]);
    summary.hidden = this.querySelector("ul").hidden = false;
  }
}

customElements.define("photo-drop", PhotoDrop);
