// Turns two fingers, or a trackpad's pinch, into changes of scale. One finger scrolls, as it does anywhere.

/** `onPinch` is given how many times larger to make things, and the point of the screen that should stay still. */
export function watchPinch(element, onPinch) {
  let spread = 0;
  const measure = ({ touches: [one, other] }) => ({
    apart: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY),
    middle: [(one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2],
  });
  element.addEventListener("touchstart", (event) => {
    spread = event.touches.length === 2 ? measure(event).apart : 0;
  });
  const move = (event) => {
    if (event.touches.length !== 2 || !spread) return;
    if (event.cancelable) event.preventDefault();
    const { apart, middle } = measure(event);
    onPinch(apart / spread, middle);
    spread = apart;
  };
  // A browser reports a trackpad's pinch as the wheel with Ctrl held.
  const wheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    onPinch(Math.exp(-Math.max(Math.min(event.deltaY, 30), -30) / 100), [event.clientX, event.clientY]);
  };
  element.addEventListener("touchmove", move, { passive: false });
  element.addEventListener("wheel", wheel, { passive: false });
}
