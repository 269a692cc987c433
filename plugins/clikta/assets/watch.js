// Follows the newest step, unless the reader has scrolled away from it.

let height = document.body.scrollHeight;

document.addEventListener("live", () => {
  const wasAtEnd = innerHeight + scrollY >= height - 80;
  const grew = document.body.scrollHeight > height;
  height = document.body.scrollHeight;
  if (wasAtEnd && grew) scrollTo(0, height);
});
