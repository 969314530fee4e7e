// Ticking photos in a list, and offering the asset and the section that they are to be filed under.
import { element } from "./dom.js";

const PAUSE_MS = 150;

function tickAll(form) {
  for (const box of form.querySelectorAll("[name=photos]")) box.checked = form.elements.everything.checked;
}

function offer(select, records, labelOf) {
  for (const option of select.querySelectorAll("[data-loaded]")) option.remove();
  for (const record of records) {
    const option = element("option", { value: record.id }, labelOf(record));
    option.dataset.loaded = "yes"; // tells live.js to leave it there
    select.append(option);
  }
}

async function offerSections(select, url, asset) {
  const sections = [];
  offer(select, sections);
  for (let page = asset && `${url}?asset=${asset}`; page; ) {
    const { results, next } = await (await fetch(page)).json();
    if (select.form.elements.asset.value !== asset) return;
    sections.push(...results);
    page = next;
  }
  offer(select, sections, ({ name }) => name);
}

/** A single match is chosen at once. */
async function offerAssets(input) {
  const [q, select] = [input.value, input.form.elements.asset];
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (input.value !== q) return;
  const { results, count } = await (await fetch(`${input.dataset.assetsUrl}&${new URLSearchParams({ q })}`)).json();
  if (input.value !== q) return;
  offer(select, results, ({ name, code }) => (code ? `${name} (${code})` : name));
  if (count !== 1) {
    const words = input.dataset[!count ? "none" : count > results.length ? "many" : "some"];
    const note = element("option", { value: "" }, words.replace("{n}", count));
    note.dataset.loaded = "yes";
    select.options[0].after(note);
  }
  select.selectedIndex = 1;
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
}

document.addEventListener("input", ({ target }) => target.dataset.assetsUrl && offerAssets(target));
document.addEventListener("change", ({ target }) => {
  const form = target.closest("[data-selection]");
  if (!form) return;
  if (target.name === "everything") tickAll(form);
  if (target.name === "photos") form.elements.everything.checked = false;
  if (target.name === "asset") offerSections(form.elements.section, target.closest("[data-sections-url]").dataset.sectionsUrl, target.value);
});
document.addEventListener("refreshed", () => {
  const form = document.querySelector("[data-selection]");
  if (form?.elements.everything?.checked) tickAll(form);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-selection] [name=mm_per_px]")) return;
  event.preventDefault();
  event.target.nextElementSibling.click();
});
