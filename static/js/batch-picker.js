// Hands in a ZIP, or a folder file by file, then goes to its receipt. The same folder again sends only what is missing.
import { Widget } from "./dom.js";
import { csrfToken } from "./live.js";

const AT_ONCE = 3;
const RETRY_AFTER_MS = [1000, 3000, 10_000, 30_000];

function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}

class BatchPicker extends Widget {
  start() {
    this.bar = this.querySelector("progress");
    this.status = this.querySelector("[role=status]");
    this.addEventListener("change", ({ target }) => target.type === "file" && this.chosen(target));
    addEventListener("beforeunload", (event) => this.bar.hidden || event.preventDefault());
  }

  async chosen(input) {
    const files = [...input.files];
    input.value = "";
    if (!files.length) return this.say(this.dataset.empty, { isBusy: false });
    const [kind, id] = this.querySelector("select").value.split(":");
    const to = { network: this.dataset.network, ...(kind && { [kind]: id }) };
    const isArchive = files.length === 1 && !files[0].webkitRelativePath && /\.zip$/i.test(files[0].name);
    try {
      const batch = await (isArchive ? this.sendArchive(files[0], to) : this.sendFolder(files, to));
      this.say("", { isBusy: false });
      location.assign(batch.page);
    } catch (error) {
      this.say(error.message, { isBusy: false });
    }
  }

  sendArchive(file, to) {
    this.count(0, 1);
    this.bar.removeAttribute("value");
    return this.post("", formOf({ ...to, file }), []);
  }

  async sendFolder(chosen, to) {
    const pathOf = (file) => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
    const files = chosen.toSorted((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
    const name = files[0].webkitRelativePath.split("/")[0] || files[0].name;
    const listed = files.map((file) => ({ path: pathOf(file), size_bytes: file.size }));
    this.count(0, files.length);
    const { batch, wanted } = await this.post("folder/", JSON.stringify({ ...to, name, files: listed }));
    let sent = files.length - wanted.length;
    const send = async () => {
      for (let number; (number = wanted.shift()) !== undefined; this.count(++sent, files.length)) {
        await this.post(`${batch.id}/send/`, formOf({ number, file: files[number] }));
      }
    };
    const ends = await Promise.allSettled(Array.from({ length: AT_ONCE }, send));
    const failure = ends.find((end) => end.reason);
    if (failure) throw failure.reason;
    return this.post(`${batch.id}/go-on/`);
  }

  async post(path, body, waits = RETRY_AFTER_MS) {
    const headers = { "X-CSRFToken": csrfToken(), ...(typeof body === "string" && { "Content-Type": "application/json" }) };
    const response = await fetch(this.dataset.url + path, { method: "POST", headers, body }).catch(() => null);
    if (response?.ok) return response.status === 204 ? null : response.json();
    const refusal = await response?.json().catch(() => null);
    if (refusal) throw new Error(Object.values(refusal).flat().join(" "));
    if (!waits.length) throw new Error(this.dataset.lost);
    await new Promise((resolve) => setTimeout(resolve, waits[0]));
    return this.post(path, body, waits.slice(1));
  }

  count(sent, all) {
    Object.assign(this.bar, { max: all, value: sent });
    this.say(this.dataset.sending.replace("{sent}", sent).replace("{all}", all), { isBusy: true });
  }

  say(text, { isBusy }) {
    this.status.textContent = text;
    this.bar.hidden = !isBusy;
    for (const control of this.querySelectorAll("input, select")) control.disabled = isBusy;
  }
}

customElements.define("batch-picker", BatchPicker);
