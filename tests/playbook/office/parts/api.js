// How the pages talk to the server. A page at /tickets/41 edits that record, and one at /tickets/new makes one.

const [collection, id] = location.pathname.slice(1).split("/");

export const get = async (path) => (await fetch(`/api/${path}`)).json();

export const search = (list, words) => get(`${list}?q=${encodeURIComponent(words)}`);

const send = (method, path, fields) =>
  fetch(`/api/${path}`, { method, headers: { "content-type": "application/json" }, body: JSON.stringify(fields) });

export const patch = (row, fields) => send("PATCH", `${collection}/${row}`, fields);

/** The page's record, or its rows. */
export const load = async () => (id === "new" ? {} : get(location.pathname.slice(1)));

export const save = (fields) =>
  id === "new" ? send("POST", collection, fields) : send("PUT", `${collection}/${id}`, fields);
