// Keys that cannot be exported, kept by this browser.

function done(request, success = "onsuccess") {
  return new Promise((resolve, reject) => {
    request[success] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

async function transaction(mode) {
  const opening = indexedDB.open("sayso");
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
  return (await done(opening)).transaction("keys", mode, { durability: "strict" });
}

export async function loadHeld(id) {
  return done((await transaction("readonly")).objectStore("keys").get(id));
}

export async function saveHeld(id, held) {
  const saving = await transaction("readwrite");
  saving.objectStore("keys").add(held, id);
  await done(saving, "oncomplete");
}
