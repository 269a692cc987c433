/* Made from host/browser/page/injected.js by `make bundles`. */
(() => {
"use strict";
let bundleEntry;
function startInjected(script,topOnly){if(topOnly&&window!==top)return;let world=globalThis,post=world.backlotSend,backlot={send:value=>post(JSON.stringify(value??null))};(world[Symbol.for("backlot")]??=[]).push(backlot),script(backlot)}bundleEntry=startInjected;
return bundleEntry;
})()
