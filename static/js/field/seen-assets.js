// The assets that this phone has been shown, to choose among without a signal.
import { recall, remember } from "./answers.js";

const KEPT = 2000;
const SHOWN = 30;

export const seenAssets = async () => (await recall("assets")) ?? [];

export async function noteAssets(assets) {
  const fresh = new Set(assets.map((asset) => asset.id));
  const older = (await seenAssets()).filter((asset) => !fresh.has(asset.id));
  await remember("assets", [...assets.map((asset) => ({ ...asset, distance: "" })), ...older].slice(0, KEPT));
}

export async function searchSeen(text, here) {
  const away = ({ position }) =>
    position && here ? Math.hypot((position[0] - here.longitude) * Math.cos((here.latitude * Math.PI) / 180), position[1] - here.latitude) : 999;
  const matching = (await seenAssets()).filter((asset) => `${asset.name} ${asset.facts}`.toLowerCase().includes(text.toLowerCase()));
  return matching.sort((a, b) => away(a) - away(b)).slice(0, SHOWN);
}
