// Ticking photos in a list, and offering the sections of the asset that they are to be filed under.
import { element } from "./dom.js";

function tickAll(form) {
  for (const box of form.querySelectorAll("[name=photos]")) box.checked = form.elements.everything.checked;
}

async function offerSections(select, url, asset) {
  for (const option of select.querySelectorAll("[data-loaded]")) option.remove();
  for (let page = asset && `${url}?asset=${asset}`; page; ) {
    const { results, next } = await (await fetch(page)).json();
    if (select.form.elements.asset.value !== asset) return;
    for (const section of results) {
      const option = element("option", { value: section.id }, section.name);
      option.dataset.loaded = "yes"; // tells live.js to leave it there
      select.append(option);
    }
    page = next;
  }
}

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
