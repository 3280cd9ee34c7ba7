// Tells a player that the table is waiting for them, and keeps the screen on where the browser allows it.

import { byId } from "./dom.js";
import { recall, remember } from "./memory.js";

const sound = byId("sound");
let audio = null;
let isAwake = false;

sound.checked = recall("sound") !== "off";
sound.addEventListener("change", () => remember("sound", sound.checked ? "on" : "off"));
// A browser lets a page make sound only after a tap, and may suspend it again when the phone is locked.
addEventListener("click", () => {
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

export async function keepAwake() {
  if (isAwake || document.hidden || !navigator.wakeLock) return;
  isAwake = true;
  const lock = await navigator.wakeLock.request().catch(() => null);
  // Safari refuses unless there has just been a tap, so the next tap asks again.
  isAwake = Boolean(lock);
  lock?.addEventListener("release", () => {
    isAwake = false;
  });
}
