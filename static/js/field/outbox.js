// Every photo that is not yet safe on the server. One leaves only with the server's receipt, or by its owner's word.
import { forget, send } from "../uploads.js";
import { page } from "./page.js";
import * as shelf from "./shelf.js";

const AT_ONCE = 2;
const PAUSE_MS = { least: 500, most: 15_000 };
const LARGEST_SHELVED_BYTES = 2 ** 28; // reading more into memory could end the page

function localDay(time) {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

class Outbox extends EventTarget {
  /** Each has its `shot`, as shelved; a `state`; the `share` sent; and its `file` for as long as it is not shelved. */
  items = [];
  others = []; // other people's shots, which wait for them
  duplicates = [];
  sent = 0;
  obstacle = ""; // the reason why the last try failed
  #pauseMs = PAUSE_MS.least;
  #pause = null;
  #shelving = Promise.resolve();
  #known = new Set();

  inState = (state) => this.items.filter((item) => item.state === state);

  /** Take in what earlier visits or other tabs have left, and try at once. */
  async wake() {
    const shots = await shelf.list().catch(() => null);
    this.isUnreadable = !shots;
    this.others = (shots ?? []).filter((shot) => shot.metadata.sender !== page.user);
    for (const shot of shots ?? []) {
      if (shot.metadata.sender === page.user && !this.#known.has(shot.id)) this.#hold({ shot, state: shot.refusal ? "refused" : "waiting" });
    }
    this.#resume();
  }

  add(file, { asset, section, where }) {
    const now = Date.now();
    const shotAt = Math.min(file.lastModified || now, now);
    const metadata = { filename: file.name, sender: page.user, network: page.network, asset, section, day: localDay(shotAt) };
    const id = `${now}-${crypto.getRandomValues(new BigUint64Array(1))}`;
    const item = this.#hold({ shot: { id, metadata, where, shotAt, username: page.username }, file, state: "saving" });
    this.#shelving = this.#shelving.then(() => this.#shelve(item));
    this.#changed();
  }

  async fileOf(item) {
    const bytes = item.file ?? (await shelf.bytesOf(item.shot));
    return bytes && new Blob([bytes]);
  }

  async retry(item, metadata = {}) {
    Object.assign(item.shot.metadata, metadata);
    await this.#note(item, null);
    this.#resume();
  }

  async remove(item) {
    if (!item.file) await shelf.remove(item.shot);
    forget(item.shot.id);
    this.items = this.items.filter((each) => each !== item);
    this.#changed();
  }

  #hold(item) {
    this.#known.add(item.shot.id);
    this.items.push(item);
    return item;
  }

  async #shelve(item) {
    if (item.file.size <= LARGEST_SHELVED_BYTES) {
      await shelf.add(item.shot, item.file).then(() => delete item.file, () => {});
    }
    item.state = "waiting";
    this.#next();
  }

  async #note(item, refusal) {
    item.shot.refusal = refusal;
    if (!item.file) await shelf.update(item.shot).catch(() => {});
    item.state = refusal ? "refused" : "waiting";
  }

  #resume() {
    clearTimeout(this.#pause);
    this.#pause = null;
    this.#next();
  }

  /** Photos that the phone could not store go first. */
  #next() {
    const waiting = this.#pause ? [] : this.inState("waiting").sort((a, b) => Boolean(b.file) - Boolean(a.file));
    for (const item of waiting.slice(0, AT_ONCE - this.inState("sending").length)) {
      item.state = "sending";
      this.#send(item).catch((error) => this.#failed(item, error)).finally(() => this.#next());
    }
    this.#changed();
  }

  async #send(item) {
    const file = await this.fileOf(item);
    if (!file) return this.remove(item); // another tab has sent it
    const onProgress = (share) => {
      item.share = share;
      this.dispatchEvent(new Event("progress"));
    };
    const receipt = await send(file, { key: item.shot.id, endpoint: page.uploads, metadata: item.shot.metadata, onProgress });
    [this.obstacle, this.#pauseMs] = ["", PAUSE_MS.least];
    if (receipt.result === "refused") {
      forget(item.shot.id);
      return this.#note(item, { cause: receipt.message });
    }
    await this.remove(item);
    this.sent += 1;
    if (receipt.result === "duplicate") this.duplicates.push({ shot: item.shot, message: receipt.message });
    this.dispatchEvent(new Event("sent"));
  }

  async #failed(item, error) {
    if (error.reason === "denied") {
      forget(item.shot.id);
      return this.#note(item, { cause: error.message, isMisplaced: error.status === 400 });
    }
    item.state = "waiting";
    this.obstacle = error.reason ?? "broken";
    if (this.obstacle !== "away") this.items = [...this.items.filter((each) => each !== item), item]; // so that one never holds up the rest
    if (this.#pause) return;
    this.#pause = setTimeout(() => this.#resume(), this.#pauseMs);
    this.#pauseMs = Math.min(this.#pauseMs * 2, PAUSE_MS.most);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export const outbox = new Outbox();
addEventListener("online", () => outbox.wake());
document.addEventListener("visibilitychange", () => document.hidden || outbox.wake());
addEventListener("beforeunload", (event) => outbox.items.some((item) => item.file) && event.preventDefault());
