// Tells the dashboard which page its frame shows, so that the address bar, the title and the menu follow.

function tell() {
  const place = { path: location.pathname + location.search, title: document.title };
  // The path holds a ticket, so only this server's own page may hear it.
  if (parent !== window) parent.postMessage(place, new URL(location.href).origin);
}

addEventListener("pageshow", tell);
// A page that replaces its own address sends this event itself.
addEventListener("popstate", tell);
