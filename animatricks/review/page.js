// All the takes play together. Times are seconds in the shot; a film begins at its section's start.
const takes = [...document.querySelectorAll("section")].map((section) => {
  const video = section.querySelector("video");
  const bytes = Uint8Array.from(atob(video.dataset.film), (letter) => letter.charCodeAt(0));
  video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" })); // some browsers cannot seek in a data URL
  delete video.dataset.film;
  return { section, video, start: Number(section.dataset.start), end: Number(section.dataset.end) };
});
const longest = takes.reduce((best, take) => (take.end > best.end ? take : best));
const [play, scrub, clock] = ["play", "scrub", "clock"].map((id) => document.getElementById(id));
Object.assign(scrub, { min: longest.start, max: longest.end });

function show() {
  const time = longest.start + longest.video.currentTime;
  scrub.value = time;
  clock.value = `${time.toFixed(2)} s`;
  play.textContent = longest.video.paused ? "Play" : "Pause";
  for (const { section, start, end } of takes) {
    section.style.setProperty("--done", Math.min((time - start) / (end - start), 1));
  }
  requestAnimationFrame(show);
}

function seek(time) {
  for (const { video, start, end } of takes) video.currentTime = Math.min(time, end) - start;
}

function toggle() {
  const wasPaused = longest.video.paused;
  if (wasPaused) seek(longest.start + (longest.video.ended ? 0 : longest.video.currentTime));
  for (const { video, end } of takes) {
    if (wasPaused && longest.start + longest.video.currentTime < end) video.play().catch(() => {});
    else video.pause();
  }
}

play.onclick = toggle;
scrub.oninput = () => seek(Number(scrub.value));
for (const { section, video, start, end } of takes) {
  video.onclick = toggle;
  section.onclick = ({ target, clientX }) => {
    const { left, width } = target.getBoundingClientRect();
    if (target.dataset.time) seek(Number(target.dataset.time));
    else if (target.matches(".lane")) seek(start + ((clientX - left) / width) * (end - start));
  };
}
show();
