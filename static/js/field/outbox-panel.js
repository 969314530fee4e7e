// Always in view: what is not yet safe on the server, and why.
import { element } from "../dom.js";
import { link } from "./answers.js";
import { outbox } from "./outbox.js";
import { say, tell } from "./page.js";
import { button, redraw } from "./rows.js";

const root = document.getElementById("outbox");
const part = (name) => document.querySelector(`.outbox-${name}`);
let isPersistent = true;

async function save(item) {
  const href = URL.createObjectURL(await outbox.fileOf(item));
  element("a", { href, download: item.shot.metadata.filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function row(shot, ...rest) {
  const when = new Date(shot.shotAt).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  const about = element("span", {}, element("strong", {}, shot.metadata.filename), element("small", {}, `${shot.where} · ${when}`));
  return element("li", {}, about, ...rest);
}

function refusedRow(item) {
  const { cause, isMisplaced } = item.shot.refusal;
  const actions = [
    button(say("save"), () => save(item)),
    button(say("retry"), () => outbox.retry(item)),
    isMisplaced ? button(say("sendUnfiled"), () => outbox.retry(item, { asset: "", section: "" })) : "",
    button(say("remove"), () => confirm(say("reallyRemove")) && outbox.remove(item)),
  ];
  return row(item.shot, element("p", { className: "danger" }, cause || say("refused")), element("div", { className: "actions" }, ...actions));
}

const waitingRow = (item) => row(item.shot, button(say("save"), () => save(item)));

function drawProgress() {
  const sending = outbox.inState("sending").reduce((sum, item) => sum + (item.share ?? 0), 0);
  const bar = root.querySelector("progress");
  bar.hidden = outbox.items.length === outbox.inState("refused").length;
  Object.assign(bar, { max: outbox.sent + outbox.items.length || 1, value: outbox.sent + sending });
}

function draw() {
  const refused = outbox.inState("refused");
  const waiting = outbox.items.filter((item) => item.state !== "refused");
  const unshelved = outbox.items.filter((item) => item.file && item.state !== "saving");
  const obstacle = (waiting.length && outbox.obstacle) || link.obstacle;
  const saving = outbox.inState("saving").length;

  root.className = refused.length || unshelved.length ? "bad" : waiting.length ? "busy" : "safe";
  const calm = outbox.isUnreadable ? say("unreadable") : say(outbox.sent ? "allSafe" : "nothingWaits");
  tell(part("count"), outbox.items.length ? say("unsent", { n: outbox.items.length }) : calm);
  const repeated = outbox.duplicates.length && say("twins", { n: outbox.duplicates.length });
  tell(part("why"), (saving && say("saving", { n: saving })) || (obstacle && say(obstacle)) || (waiting.length && say("sending")) || (refused.length && say("refused")) || repeated);
  part("sign-in").hidden = obstacle !== "signedOut";
  part("sign-in").search = new URLSearchParams({ next: location.pathname + location.search });
  tell(part("unshelved"), unshelved.length && say("unshelved", { n: unshelved.length }));
  tell(part("fragile"), waiting.length && !isPersistent && say("fragile"));
  const names = [...new Set(outbox.others.map((shot) => shot.username))].join(", ");
  tell(part("others"), names && say("others", { n: outbox.others.length, names }));

  const ids = (items) => items.map(({ shot }) => [shot.id, shot.refusal]);
  redraw(part("refused"), ids(refused), () => refused.map(refusedRow));
  root.classList.toggle("has-list", waiting.length + outbox.duplicates.length > 0);
  const [listed, twins] = root.open ? [waiting, outbox.duplicates] : [[], []];
  const twinRow = ({ shot, message }) => row(shot, element("p", { className: "quiet" }, message));
  redraw(part("waiting"), [ids(listed), twins.length], () => [...listed.map(waitingRow), ...twins.map(twinRow)]);
  drawProgress();
}

/** Asked once there is something to lose, since some browsers put the question to the user. */
async function askToPersist() {
  if (!outbox.items.length) return;
  outbox.removeEventListener("change", askToPersist);
  isPersistent = Boolean(await navigator.storage?.persist?.());
  draw();
}

outbox.addEventListener("change", draw);
outbox.addEventListener("change", askToPersist);
outbox.addEventListener("progress", drawProgress);
link.addEventListener("change", () => (link.obstacle ? draw() : outbox.wake()));
root.addEventListener("toggle", draw);
addEventListener("popstate", draw);
document.getElementById("sign-out").addEventListener("submit", (event) => {
  if (outbox.items.length && !confirm(say("reallySignOut", { n: outbox.items.length }))) event.preventDefault();
});
