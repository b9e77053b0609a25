// Gathers the files that are dropped or picked, as a map from path to File, and finds the model among them.
import { ask, byId, count, element } from "./dom.js";
import { FORMAT_TITLES, MODEL_NAME } from "./extensions.js"; // the daemon writes it, from protocol/formats.h
import { clearNotices, report } from "./notices.js";

const MAX_FILES = 10000;

function add(files, path, file) {
  if (files.set(path, file).size > MAX_FILES) throw new Error(`That is more than ${count(MAX_FILES, "file")}.`);
}

async function addEntry(files, entry) {
  if (entry.isFile) return add(files, entry.fullPath.slice(1), await new Promise(entry.file.bind(entry)));
  const reader = entry.createReader();
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length > 0; )
    for (const child of some) await addEntry(files, child);
}

async function gatherDropped({ items }) {
  // The browser empties `items` at the first await. An item that is not a file on a disk has no entry.
  const dropped = [...items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile()).filter(Boolean);
  const files = new Map();
  for (const each of dropped) await (each instanceof File ? add(files, each.name, each) : addEntry(files, each));
  return files;
}

async function gatherPicked(input) {
  const picked = [...input.files];
  input.value = ""; // so that the same file can be picked again
  const files = new Map();
  for (const file of picked) add(files, file.webkitRelativePath || file.name, file);
  return files;
}

// Resolves with one of the paths, or "" if the user cancels.
export function askForModel(paths) {
  const button = (value) => element("button", { className: "row", value }, element("span", {}, value));
  byId("chooser").querySelector("ul").replaceChildren(...paths.map((path) => element("li", {}, button(path))));
  return ask(byId("chooser"));
}

// Returns the model's path, or "" if the user cancels. A lone file is tried whatever it is called.
async function chooseModel(files) {
  const models = [...files.keys()].filter((path) => files.size === 1 || MODEL_NAME.test(path)).sort();
  const robots = models.filter((path) => /\.urdf$/i.test(path)); // the other models are their meshes
  const paths = robots.length > 0 ? robots : models;
  if (paths.length === 0) throw new Error(`There is no model among those ${count(files.size, "file")}.`);
  return paths.length === 1 ? paths[0] : askForModel(paths);
}

// `onModel` gets the files, and the path of the model.
export function watchFiles(onModel) {
  async function take(gathering) {
    clearNotices();
    const files = await gathering;
    const main = await chooseModel(files);
    if (main) await onModel({ files, main });
  }

  byId("formats").textContent = new Intl.ListFormat("en-GB").format(FORMAT_TITLES);

  for (const [button, input] of [["open-files", "file-picker"], ["open-folder", "folder-picker"]]) {
    byId(button).onclick = () => byId(input).click();
    byId(input).onchange = ({ target }) => target.files.length && take(gatherPicked(target)).catch(report);
  }

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragleave", () => highlight(false));
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(false);
    if (!document.querySelector("dialog[open]")) take(gatherDropped(event.dataTransfer)).catch(report);
  });
}
