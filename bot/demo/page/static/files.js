// A file that the app shared: an image in place, anything else as a download.
import { el } from "./dom.js";

export function file({ id, name, title, filetype, size, alt_txt, is_image }) {
  const href = `/files/${id}`;
  if (is_image) {
    const image = el("img", { src: href, alt: alt_txt ?? title });
    return el("a", { class: "picture", href, target: "_blank", rel: "noopener" }, image);
  }
  const details = [title !== name && name, bytes(size), "Download"].filter(Boolean).join(" · ");
  return el(
    "a",
    { class: "download", href, download: name },
    el("span", { class: "filetype", "aria-hidden": "true" }, filetype.length <= 4 ? filetype : "file"),
    el("span", {}, el("strong", {}, title), el("small", {}, details)),
  );
}

function bytes(size) {
  if (size < 1000) return `${size} B`;
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}
