// Drags a dot over a frame, by mouse, pen or finger.

const FINGER_REACH = 30; // pixels from the dot within which a touch takes hold of it
const SIDEWAYS = 12; // pixels that a touch elsewhere must go across to show that it is not scrolling

/** @type {(frame: HTMLElement, dot: Element, moveTo: (point: Point) => void) => void} */
function followDrags(frame, dot, moveTo) {
  let startX = 0;
  let holding = false;

  /** @type {(touch: {clientX: number, clientY: number}) => boolean} */
  function isOnDot({ clientX, clientY }) {
    const box = dot.getBoundingClientRect();
    return Math.hypot(clientX - box.x - box.width / 2, clientY - box.y - box.height / 2) < FINGER_REACH;
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (!frame.hasPointerCapture(event.pointerId)) return;
    const tapped = event.type === "pointerup";
    holding ||= tapped || Math.abs(event.clientX - startX) > SIDEWAYS;
    if (!holding) return;
    const { left, bottom, width, height } = frame.getBoundingClientRect();
    moveTo({ x: (event.clientX - left) / width, y: (bottom - event.clientY) / height });
  }

  frame.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    frame.setPointerCapture(event.pointerId);
    startX = event.clientX;
    holding = event.pointerType === "mouse" || isOnDot(event);
    if (event.pointerType === "mouse") follow(event);
  });
  frame.addEventListener("pointermove", follow);
  frame.addEventListener("pointerup", follow);

  // Only this stops the page from scrolling, since the parts of an SVG take no touch-action of their own.
  /** @param {TouchEvent} event */
  function keepPageStill(event) {
    if (event.touches.length === 1 && isOnDot(event.touches[0])) event.preventDefault();
  }
  frame.addEventListener("touchstart", keepPageStill, { passive: false });
}
