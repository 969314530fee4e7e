// The photos that wait on the phone, in IndexedDB. Their bytes lie apart, so that listing them reads none.
const STORES = ["shots", "bytes"];

/** Each use has its own connection, because phones close those of a page in the background. */
function transact(mode, work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("crackline-outbox", 1);
    opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction(STORES, mode, { durability: "strict" });
        const request = work(...STORES.map((name) => transaction.objectStore(name)));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      } catch (error) {
        reject(error);
      } finally {
        opening.result.close();
      }
    };
  });
}

export const list = () => transact("readonly", (shots) => shots.getAll());
export const bytesOf = (shot) => transact("readonly", (_, bytes) => bytes.get(shot.id));
export const update = (shot) => transact("readwrite", (shots) => shots.put(shot, shot.id));
export const remove = (shot) => transact("readwrite", (shots, bytes) => (shots.delete(shot.id), bytes.delete(shot.id)));

/** Bytes, and not the File, which may only point at a file that the camera app will delete. */
export async function add(shot, file) {
  const content = await file.arrayBuffer();
  await transact("readwrite", (shots, bytes) => (shots.put(shot, shot.id), bytes.put(content, shot.id)));
}
