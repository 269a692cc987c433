// Each video's list of steps, and a video that is still being made.

const LOOK_EVERY = 3000;

for (const screening of document.querySelectorAll(".screening")) {
  const video = /** @type {HTMLVideoElement} */ (screening.querySelector("video"));
  const steps = /** @type {HTMLElement[]} */ ([...screening.querySelectorAll("[data-time]")]);
  for (const step of steps) {
    step.addEventListener("click", () => {
      video.currentTime = Number(step.dataset.time);
      void video.play();
    });
  }
  video.addEventListener("timeupdate", () => {
    const current = steps.filter((step) => Number(step.dataset.time) <= video.currentTime + 0.05).pop();
    steps.forEach((step) => (step.ariaCurrent = String(step === current)));
  });
}

for (const video of /** @type {NodeListOf<HTMLVideoElement>} */ (document.querySelectorAll("[data-awaited]"))) {
  const look = () => (video.src = `${video.dataset.awaited}?${Date.now()}`);
  video.addEventListener("error", () => setTimeout(look, LOOK_EVERY));
  video.addEventListener("loadedmetadata", () => {
    video.hidden = false;
    video.parentElement?.querySelector(".coming")?.remove();
  });
  setTimeout(look, LOOK_EVERY);
}
