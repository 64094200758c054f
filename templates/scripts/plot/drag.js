// Drags dots over a frame, by mouse, pen or finger.

const FINGER_REACH = 30; // pixels from the dot within which a touch takes hold of it
const SIDEWAYS = 12; // pixels that a touch elsewhere must go across to show that it is not scrolling

/** A drag moves the dot that is nearest to its start.
 * @type {(frame: HTMLElement, dots: Element[], moveTo: (point: Point, dot: number) => void) => void} */
function followDrags(frame, dots, moveTo) {
  let startX = 0;
  let nearest = 0;
  let holding = false;

  /** @type {(touch: Touch | PointerEvent) => number[]} */
  function distancesTo({ clientX, clientY }) {
    const boxes = dots.map((dot) => dot.getBoundingClientRect());
    return boxes.map((box) => Math.hypot(clientX - box.x - box.width / 2, clientY - box.y - box.height / 2));
  }

  /** @type {(touch: Touch | PointerEvent) => boolean} */
  const isOnDot = (touch) => Math.min(...distancesTo(touch)) < FINGER_REACH;

  /** @param {PointerEvent} event */
  function follow(event) {
    if (!frame.hasPointerCapture(event.pointerId)) return;
    const tapped = event.type === "pointerup";
    holding ||= tapped || Math.abs(event.clientX - startX) > SIDEWAYS;
    if (!holding) return;
    const { left, bottom, width, height } = frame.getBoundingClientRect();
    moveTo({ x: (event.clientX - left) / width, y: (bottom - event.clientY) / height }, nearest);
  }

  frame.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    frame.setPointerCapture(event.pointerId);
    startX = event.clientX;
    const distances = distancesTo(event);
    nearest = distances.indexOf(Math.min(...distances));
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
