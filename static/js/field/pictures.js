// Thumbnails that open large. The query asks the worker to keep them for use offline.
import { element } from "../dom.js";

const dialog = document.querySelector("dialog");

function enlarge(photo) {
  const picture = dialog.querySelector("img");
  picture.onerror = () => Object.assign(picture, { onerror: null, src: `${photo.thumbnail}?field` });
  Object.assign(picture, { src: `${photo.picture}?field`, alt: photo.name });
  dialog.querySelector("p").textContent = photo.name;
  dialog.showModal();
}

export function pictures(photos) {
  const thumbnail = (photo) =>
    element("button", { type: "button", onclick: () => enlarge(photo) }, element("img", { loading: "lazy", src: `${photo.thumbnail}?field`, alt: photo.name }));
  return element("div", { className: "pictures" }, ...photos.map(thumbnail));
}
