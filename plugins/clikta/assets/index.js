// The video's list of chapters.

const video = /** @type {HTMLVideoElement} */ (document.querySelector("video"));
const chapters = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-time]")]);

for (const chapter of chapters) {
  chapter.addEventListener("click", () => {
    video.currentTime = Number(chapter.dataset.time);
    void video.play();
  });
}
video.addEventListener("timeupdate", () => {
  const current = chapters.filter((chapter) => Number(chapter.dataset.time) <= video.currentTime + 0.05).pop();
  chapters.forEach((chapter) => (chapter.ariaCurrent = String(chapter === current)));
});
