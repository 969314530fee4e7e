// A large file takes some seconds: its form says so, and cannot be sent twice.
for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: form.dataset.busy }));
  addEventListener("pageshow", (event) => event.persisted && Object.assign(button, { disabled: false, textContent: label }));
}

// What is imported is what the preview shows, so a changed mapping must be previewed first.
const mapping = document.getElementById("mapping");
mapping?.addEventListener("input", () => {
  document.querySelector("#import button")?.setAttribute("disabled", "");
  mapping.querySelector("button").classList.add("btn-primary");
});

document.getElementById("go-on")?.requestSubmit();
