// Loads a model into the scene. The page parses no model, since the daemon says which side files it lacks.
import { MAX_NAME_BYTES, byteLength } from "./limits.js";
import { ownsModel, setVisible } from "./nodes.js";
import { notify, warn } from "./notices.js";
import { candidatesFor, mayNameOthers } from "./side_files.js";

const MAX_MODEL_BYTES = 2 ** 31;
const MAX_STEM_BYTES = MAX_NAME_BYTES - 10; // which leaves room for the number of a copy

let assetsMade = 0;

export const baseName = (path) => path.split("/").at(-1);

async function put(link, file, say) {
  if (file.size > MAX_MODEL_BYTES) throw new Error(`${file.name} is over the limit of 2 GiB`);
  const name = `upload-${++assetsMade}`;
  const showShare = (share) => say(`Sending ${file.name}: ${Math.round(100 * share)}%`);
  await link.call("asset.put", { name, data: { offset: 0, length: file.size } }, file, showShare);
  return { asset: name };
}

// Files go up under their own paths, and the daemon chooses among them.
async function loadModel(link, source, name, say) {
  const { main } = source;
  const chosen = source.member ? `${main}/${source.member}` : main;
  const sent = new Map();
  let absent = [];
  try {
    sent.set(main, await put(link, source.files.get(main), say));
    for (;;) {
      say(`Loading ${baseName(main)}`);
      try {
        return await link.call("model.load", { name, main: chosen, files: Object.fromEntries(sent), absent });
      } catch (error) {
        const wanted = absent && error.data?.missing?.filter((each) => !absent.includes(each));
        if (!wanted?.length) throw error;
        const unsent = new Set(wanted.flatMap((each) => candidatesFor(source, each)).filter((path) => !sent.has(path)));
        for (const path of unsent) sent.set(path, await put(link, source.files.get(path), say));
        if (unsent.size > 0) continue;
        // Another library or mesh may still name textures. After those, the daemon need wait for nothing.
        absent = wanted.some(mayNameOthers) ? [...absent, ...wanted.filter(mayNameOthers)] : undefined;
      }
    }
  } finally {
    await Promise.allSettled([...sent.values()].map(({ asset }) => link.call("asset.remove", { name: asset })));
  }
}

// The model of an earlier file of this name is replaced. Any other model or node keeps its name.
async function freeName(link, main, nodes) {
  const { models } = await link.call("model.list");
  const taken = new Set([...models, ...nodes].map(({ name }) => name));
  for (const node of nodes.filter(ownsModel)) taken.delete(node.name);
  const letters = [...baseName(main)];
  while (byteLength(letters.join("")) > MAX_STEM_BYTES) letters.pop();
  const stem = letters.join("");
  let name = stem;
  for (let copy = 2; taken.has(name); copy++) name = `${stem} (${copy})`;
  return name;
}

// Resolves with the model's report and its `name`, which is also that of its node. Without a `name`, it finds one.
// The source's `member`, if it has one, chooses a model in an archive.
export async function addModel(link, source, nodes, name) {
  const progress = notify(`Loading ${baseName(source.main)}`);
  try {
    name ??= await freeName(link, source.main, nodes);
    const report = await loadModel(link, source, name, (text) => (progress.firstChild.textContent = text));
    if (nodes.some((node) => node.name === name && ownsModel(node))) {
      await setVisible(link, name, true);
      warn(`${name} has replaced the earlier model of that name.`);
    } else {
      await link.call("node.add", { name, model: name }).catch(async (error) => {
        await link.call("model.remove", { name });
        throw error;
      });
    }
    for (const warning of report.warnings) warn(`${name}: ${warning}`);
    return { ...report, name };
  } finally {
    progress.remove();
  }
}
