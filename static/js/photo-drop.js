// Uploads photos a few at a time, each with its own progress and outcome. One bad file never stops the rest.
import { element, Widget } from "./dom.js";
import { csrfToken, refresh } from "./live.js";

const AT_ONCE = 3;
const LIMIT_BYTES = 2 ** 30;
const RETRY_AFTER_MS = [1000, 4000];

async function* filesIn(entry) {
  if (entry.isFile) return yield await new Promise((resolve, reject) => entry.file(resolve, reject));
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) yield* filesIn(child);
  }
}

class PhotoDrop extends Widget {
  waiting = [];
  sending = 0;
  counts = { all: 0, stored: 0, duplicate: 0, refused: 0, lost: 0, waiting: 0, sending: 0 };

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
    if (file.size > LIMIT_BYTES) this.show(upload, "refused", this.dataset.tooBig);
    else this.queue(upload);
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
    let reply = await this.send(upload);
    for (const wait of RETRY_AFTER_MS) {
      if (reply.status !== 0 && ![502, 503, 504].includes(reply.status)) break;
      await new Promise((resolve) => setTimeout(resolve, wait));
      reply = await this.send(upload);
    }
    this.sending -= 1;
    this.settle(upload, reply.response);
    this.next();
    if (!this.sending) refresh().catch(() => {});
  }

  send(upload) {
    const body = new FormData();
    body.append("file", upload.file);
    for (const [name, value] of Object.entries({ network: this.dataset.network, survey: this.dataset.survey, section: upload.section })) {
      if (value) body.append(name, value);
    }
    const bar = element("progress", { max: 1, value: 0, ariaLabel: upload.file.name });
    this.show(upload, "sending", bar);
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    request.upload.onload = () => bar.replaceWith(this.dataset.checking);
    request.open("POST", this.dataset.url);
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.send(body);
    return new Promise((resolve) => (request.onloadend = () => resolve(request)));
  }

  settle(upload, receipt) {
    if (receipt?.outcome) return this.show(upload, receipt.outcome, receipt.message);
    const again = element("button", { className: "btn btn-sm", onclick: () => this.queue(upload) }, this.dataset.retry);
    this.show(upload, "lost", receipt ? Object.values(receipt).flat().join(" ") : this.dataset.lost, again);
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
