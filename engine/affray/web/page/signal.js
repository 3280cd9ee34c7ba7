// Tells a player that the table is waiting for them, and keeps the screen on.

import { byId, html } from "./dom.js";
import { recall, remember } from "./memory.js";

const sound = byId("sound");
let audio = null;
let isAwake = false;
let film = null;

sound.checked = recall("sound") !== "off";
sound.addEventListener("change", () => remember("sound", sound.checked ? "on" : "off"));
// A browser lets a page make sound only after a tap, and may suspend it again when the phone is locked.
addEventListener("click", () => {
  byId("first-tap").hidden = true;
  audio ??= new AudioContext();
  audio.resume();
  keepAwake();
});

function chime() {
  for (const [place, pitch] of [660, 880].entries()) {
    const start = audio.currentTime + place * 0.14;
    const tone = new OscillatorNode(audio, { frequency: pitch });
    const volume = new GainNode(audio, { gain: 0.2 });
    volume.gain.setTargetAtTime(0, start, 0.08);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

export function signal() {
  if (!audio) return;
  navigator.vibrate?.([150, 80, 150]);
  if (sound.checked) chime();
}

// Plain http has no wake lock, but a phone stays on while it plays a video that has a sound track, even a silent one.
function blankFilm() {
  const canvas = html("canvas", { width: 2, height: 2 });
  const paint = () => canvas.getContext("2d").fillRect(0, 0, 2, 2);
  paint();
  setInterval(paint, 1000);
  const silence = audio.createMediaStreamDestination().stream;
  const video = html("video", { class: "unseen", playsinline: "", "aria-hidden": "true" });
  video.srcObject = new MediaStream([...canvas.captureStream().getTracks(), ...silence.getTracks()]);
  return document.body.appendChild(video);
}

export async function keepAwake() {
  if (isAwake || document.hidden) return;
  if (!navigator.wakeLock) {
    film ??= audio && blankFilm();
    if (film?.paused) film.play().catch(() => {});
    return;
  }
  isAwake = true;
  const lock = await navigator.wakeLock.request().catch(() => null);
  // Safari refuses unless there has just been a tap, so the next tap asks again.
  isAwake = Boolean(lock);
  lock?.addEventListener("release", () => {
    isAwake = false;
  });
}
