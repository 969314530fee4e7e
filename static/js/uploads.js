// Sends one file by the tus protocol, going on from wherever the last try ended.
import "../vendor/tus-js-client/tus.min.js";

// The server takes in only whole pieces, so a cut costs one. Photos go in small ones, and archives in fewer.
const PIECE_BYTES = { least: 2 ** 18, most: 2 ** 22 };
const SILENT_MS = 60_000;
const REASONS = { 0: "away", 401: "signedOut", 400: "denied", 403: "denied", 413: "denied", 507: "full" };
const addresses = new Map(); // of the uploads begun, also where the browser stores nothing

/** `reason` is away, signedOut, full, broken, or denied, which is the only one that time will not mend. */
export class NotSent extends Error {
  constructor(status, body = "") {
    super(causeIn(body));
    this.status = status;
    this.reason = REASONS[status] ?? ([404, 409, 423, 502, 503, 504].includes(status) ? "away" : "broken");
  }
}

function causeIn(body) {
  try {
    return Object.values(JSON.parse(body)).flat().join(" ");
  } catch {
    return "";
  }
}

function storing(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function keep(key, address) {
  addresses.set(key, address);
  storing((store) => store.setItem(`upload ${key}`, address));
}

export function forget(key) {
  addresses.delete(key);
  storing((store) => store.removeItem(`upload ${key}`));
}

function transfer(file, options, onProgress) {
  let timer;
  return new Promise((resolve, reject) => {
    const stillAlive = () => {
      clearTimeout(timer);
      timer = setTimeout(() => upload.abort().then(() => reject(new NotSent(0))), SILENT_MS);
    };
    const upload = new tus.Upload(file, {
      ...options,
      chunkSize: Math.min(Math.max(Math.ceil(file.size / 50), PIECE_BYTES.least), PIECE_BYTES.most),
      retryDelays: null,
      storeFingerprintForResuming: false,
      // Signing in again changes the token, so it is read for each request.
      onBeforeRequest: (request) => request.setHeader("X-CSRFToken", document.cookie.match(/crackline_csrf=(\w+)/)?.[1] ?? ""),
      onUploadUrlAvailable: () => options.onAddress(upload.url),
      onProgress: (sent) => (stillAlive(), onProgress(sent / (file.size || 1))),
      onSuccess: () => resolve(upload.url),
      onError: ({ originalResponse: answer }) => reject(new NotSent(answer?.getStatus() ?? 0, answer?.getBody())),
    });
    stillAlive();
    upload.start();
  }).finally(() => clearTimeout(timer));
}

async function receiptAt(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(SILENT_MS) }).catch(() => null);
  const body = await response?.text().catch(() => null);
  if (!response?.ok || !body) throw new NotSent(body ? response.status : 0, body);
  const receipt = await new Response(body).json().catch(() => ({})); // a hotel's Wi-Fi answers too
  if (!receipt.result) throw new NotSent(0);
  return receipt;
}

/** One try. Resolves to the server's receipt, or throws NotSent. Once the receipt is dealt with, `forget` the key. */
export async function send(file, { key, endpoint, metadata, onProgress }) {
  const uploadUrl = addresses.get(key) ?? storing((store) => store.getItem(`upload ${key}`));
  const given = Object.fromEntries(Object.entries(metadata).filter(([, value]) => value));
  // Given both, the client would start afresh after any error, and waste what has arrived.
  const start = uploadUrl ? { uploadUrl } : { endpoint, metadata: given };
  try {
    return await receiptAt(await transfer(file, { ...start, onAddress: (address) => keep(key, address) }, onProgress));
  } catch (error) {
    if (!uploadUrl || error.status !== 404) throw error;
    forget(key);
    return send(file, { key, endpoint, metadata, onProgress });
  }
}
