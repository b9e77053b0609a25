// Narrows the dropped files to those that a name in a model could mean. It errs towards too many, since the daemon
// makes the choice.
import { MODEL_NAME } from "./extensions.js";

const MAX_CANDIDATES = 32;
const USUAL_FORMAT = /\.(mtl|bin|png|jpe?g)$/i; // no other file takes the place of one of these
const DOUBLE_BYTE = /[\x80-\xff][/@-\xff]/g; // in Shift JIS and Big5, the second may look like ASCII

const isLibrary = (path) => /\.mtl\W*$/i.test(path);

export const mayNameOthers = (path) => isLibrary(path) || MODEL_NAME.test(path);

const plainName = (path) => path.split("/").at(-1).normalize().toLowerCase();

// Keeps only what survives a change of encoding, of punctuation or of image format.
const keyOf = (path) => plainName(path).replace(/%[0-9a-f]{2}|(\.\w{2,4})+\W*$|[^a-z0-9]/g, "");

// Counts the folders that lead up from the model's to one that holds the file too.
function levelsUp(main, path) {
  const [ours, theirs] = [main, path].map((each) => each.split("/").slice(0, -1));
  const differs = ours.findIndex((folder, i) => folder !== theirs[i]);
  return differs < 0 ? 0 : ours.length - differs;
}

// A robot's meshes often have namesakes in other folders. Those whose paths end most like the name are kept.
function meshesFor(files, name) {
  const stepsOf = (path) => path.split("/").map(keyOf).reverse();
  const wanted = stepsOf(name);
  const shared = (path) => [...stepsOf(path), null].findIndex((step, i) => step !== wanted[i]);
  const extensionOf = (path) => plainName(path).split(".").at(-1);
  const alike = [...files.keys()]
    .filter((path) => extensionOf(path) === extensionOf(name) && keyOf(path) === wanted[0]);
  const most = Math.max(...alike.map(shared));
  return alike.filter((path) => shared(path) === most).slice(0, MAX_CANDIDATES);
}

export function candidatesFor({ files, main }, name) {
  if (MODEL_NAME.test(name)) return meshesFor(files, name);
  if (files.has(name) && USUAL_FORMAT.test(name)) return [name];
  const keys = [name, name.replace(DOUBLE_BYTE, "")].map(keyOf);
  const start = /\.3ds(\.gz)?$/i.test(main) && keyOf(name.replace(/(~\d+)?(\.[^./]*)?$/, ""));
  const fits = (key) => keys.includes(key) || (start && key.startsWith(start)); // 3DS cuts names short
  function mayBeRenamed(path) {
    const owner = path.replace(/\.mtl$/i, ".obj");
    return isLibrary(name) && levelsUp(main, path) === 0 && (owner === main || !files.has(owner));
  }
  const alike = [...files.keys()]
    .filter((path) => !MODEL_NAME.test(path) && isLibrary(path) === isLibrary(name))
    .filter((path) => fits(keyOf(path)) || mayBeRenamed(path))
    .map((path) => ({ path, up: levelsUp(main, path), rank: (path === name) + (plainName(path) === plainName(name)) }))
    .sort((a, b) => b.rank - a.rank || a.up - b.up);
  return alike.filter(({ up }) => up <= Math.max(alike[0].up, 1)).slice(0, MAX_CANDIDATES).map(({ path }) => path);
}
