// One asset: its sections and how they stand, or one section, with the camera, what to retake and the earlier photos.
import { element } from "../dom.js";
import { ask, recall, remember } from "./answers.js";
import { outbox } from "./outbox.js";
import { addressOf, go, say, tell } from "./page.js";
import { pictures } from "./pictures.js";
import { button, redraw, rowTo } from "./rows.js";
import { noteAssets, seenAssets } from "./seen-assets.js";

const POLL_MS = { busy: 1500, idle: 15_000 };
const UNKNOWN = "none";
const root = document.getElementById("visit");
const part = (name) => root.querySelector(`.${name}`);
let visit = null; // asset, chosen, tallies, earlier, dealtWith, missing
let timer;

const sectionsOf = ({ asset }) => [...asset.sections, { id: "", name: say("unknownSection"), brief: "" }];
const tallyOf = (section) => visit.tallies?.[section.id] ?? { count: 0, waiting: 0, covered: false, advice: [] };

/** With one section or none, there is nothing to choose. */
function currentSection() {
  const sections = sectionsOf(visit);
  return sections.length <= 2 ? sections[0] : sections.find(({ id }) => String(id || UNKNOWN) === visit.chosen);
}

function openAdvice(section) {
  const open = ({ text, photos }) => ({ text, photos: photos.filter(({ id }) => !visit.dealtWith.includes(id)) });
  return tallyOf(section).advice.map(open).filter(({ photos }) => photos.length);
}

function standing(section) {
  const { count, waiting, covered } = tallyOf(section);
  const isHere = ({ shot: { metadata } }) => metadata.asset === visit.asset.id && metadata.section === section.id;
  const unsent = outbox.items.filter(isHere).length;
  const flagged = openAdvice(section).reduce((sum, { photos }) => sum + photos.length, 0);
  const facts = [count && say("onServer", { n: count }), unsent && say("onPhone", { n: unsent })].filter(Boolean).join(" · ");
  const [tone, label] =
    (flagged && ["fair", say("toCheck", { n: flagged })]) ||
    (unsent && ["unknown", say("notChecked")]) ||
    (waiting && ["busy", say("checking")]) ||
    (covered && ["good", say("covered")]) ||
    ["unknown", section.id && visit.tallies ? say("notCovered") : ""];
  return { facts, tone, label };
}

const badge = ({ tone, label }) => (label ? element("span", { className: `tone tone-${tone}` }, label) : "");

function adviceCard({ text, photos }) {
  const dealtWith = () => {
    visit.dealtWith = [...photos.map(({ id }) => id), ...visit.dealtWith];
    remember(`dealt-with-${visit.asset.id}`, visit.dealtWith);
    draw();
  };
  return element("div", { className: "callout" }, element("p", {}, text), pictures(photos), button(say("dealtWith"), dealtWith));
}

function drawSections(sections) {
  const rows = sections.map((section) => ({ section, ...standing(section) }));
  const row = ({ section, ...state }) => rowTo({ asset: visit.asset.id, section: section.id || UNKNOWN }, section.name, state.facts, badge(state));
  redraw(part("choices"), rows, () => rows.map(row));
}

function draw() {
  if (!visit) return;
  const { asset, earlier, missing } = visit;
  const section = missing ? null : currentSection();
  const isInside = section && asset.sections.length > 1;
  tell(part("back"), isInside ? asset.name : say("allAssets"));
  part("back").onclick = () => go(isInside ? { asset: asset.id } : {});
  tell(root.querySelector("h1"), missing ? say("missing") : isInside ? section.name : asset.name);
  tell(part("brief"), !missing && (section ? section.brief : say("chooseSection")));
  drawSections(section || missing ? [] : sectionsOf(visit));

  const state = section ? standing(section) : {};
  redraw(part("standing"), state, () => (state.label ? [badge(state), element("span", { className: "quiet" }, state.facts)] : []));
  const advice = section ? openAdvice(section) : [];
  redraw(part("advice"), advice, () => advice.map(adviceCard));
  const before = section && earlier?.photos?.length ? earlier : null;
  redraw(part("earlier"), before, () => (before ? [element("h2", {}, say("sameViews")), element("small", {}, before.survey), pictures(before.photos)] : []));
  part("shutter").hidden = !section;
}

async function loadEarlier(mine) {
  const id = currentSection()?.id;
  if (!id || mine.hasEarlier) return;
  mine.earlier ??= await recall(`earlier-${id}`);
  draw();
  const answer = await ask(addressOf("earlier", id));
  if (!answer) return;
  Object.assign(mine, { earlier: answer, hasEarlier: true });
  remember(`earlier-${id}`, answer);
  draw();
}

function pollIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(poll, ms);
}

async function poll() {
  const mine = visit;
  if (!mine || mine.isAsking) return;
  mine.isAsking = true;
  const sent = outbox.sent;
  const answer = document.hidden ? null : await ask(addressOf("visit", mine.asset.id));
  mine.isAsking = false;
  if (mine !== visit) return;
  if (answer?.asset) {
    if (JSON.stringify(answer.asset) !== JSON.stringify(mine.asset)) await noteAssets([answer.asset]);
    await remember(`tallies-${answer.asset.id}`, { tallies: answer.tallies, day: new Date().toDateString() });
  }
  if (answer) Object.assign(mine, { missing: false }, answer);
  draw();
  if (answer?.asset && mine === visit) loadEarlier(mine);
  const isBusy = outbox.sent > sent || Object.values(answer?.tallies ?? {}).some((tally) => tally.waiting);
  pollIn(isBusy ? POLL_MS.busy : POLL_MS.idle);
}

/** A label that is scanned with no signal still names its asset, so the crew can shoot. */
export async function showVisit(id, chosen) {
  root.hidden = !id;
  const mine = (visit = id ? { asset: { id, name: say("labelled", { n: id }), sections: [] }, chosen, dealtWith: [] } : null);
  if (!mine) return;
  const [seen, kept, dealtWith] = await Promise.all([seenAssets(), recall(`tallies-${id}`), recall(`dealt-with-${id}`)]);
  mine.asset = seen.find((asset) => asset.id === id) ?? mine.asset;
  mine.tallies = kept?.day === new Date().toDateString() ? kept.tallies : null;
  mine.dealtWith = dealtWith ?? [];
  if (mine !== visit) return;
  draw();
  poll();
  loadEarlier(mine);
}

root.addEventListener("change", ({ target }) => {
  const [{ asset }, section] = [visit, currentSection()];
  const where = [asset.name, section?.id && section.name].filter(Boolean).join(", ");
  for (const file of target.files) outbox.add(file, { asset: asset.id, section: section?.id ?? "", where });
  target.value = "";
  root.querySelector("dialog").close();
});
outbox.addEventListener("change", draw);
outbox.addEventListener("sent", poll);
addEventListener("online", poll);
document.addEventListener("visibilitychange", poll);
