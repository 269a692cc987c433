// Tells the dashboard which page its frame shows, so that the address bar, the title and the menu follow.

addEventListener("pageshow", () => {
  const place = { path: location.pathname + location.search, title: document.title };
  // The path holds a ticket, so only this server's own page may hear it.
  if (parent !== window) parent.postMessage(place, new URL(location.href).origin);
});
