// Follows the newest step, unless the reader has scrolled up from it. Scrolling to the end takes that up again.

let [height, lastY, isFollowing] = [document.body.scrollHeight, scrollY, true];

addEventListener("scroll", () => {
  const isAtEnd = innerHeight + scrollY >= document.body.scrollHeight - 80;
  if (isAtEnd || scrollY < lastY) isFollowing = isAtEnd;
  lastY = scrollY;
});

document.addEventListener("live", () => {
  const grew = document.body.scrollHeight > height;
  height = document.body.scrollHeight;
  if (isFollowing && grew) scrollTo(0, height);
});
