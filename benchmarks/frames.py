"""Measures a board in Chromium while its slider is dragged."""

from dataclasses import dataclass

from playwright.sync_api import Page

from tests.browser.harness import settle, slider

# One pointer move a frame, as a mouse gives. Script time is the whole handler, Plotly's redraw included.
_DRAG = """async (track, steps) => {
  const box = track.getBoundingClientRect(), nextFrame = () => new Promise(requestAnimationFrame);
  let script = 0, updates = 0, shown;
  await nextFrame();
  const began = performance.now();
  for (let step = 0; step < steps; step++) {
    const start = performance.now();
    const clientX = box.left + box.width * (0.02 + 0.96 * step / steps);
    track.dispatchEvent(new PointerEvent("pointermove", { clientX }));
    await null;
    script += performance.now() - start;
    updates += shown !== (shown = track.ariaValueNow);
    await nextFrame();
  }
  return [1000 * updates / (performance.now() - began), script / steps];
}"""


@dataclass(frozen=True)
class DragSpeed:
    updates_a_second: float
    script_ms: float

    def columns(self) -> dict[str, str]:
        return {
            "Updates a second": f"{self.updates_a_second:.0f}",
            "Script a step": f"{self.script_ms:.1f} ms",
        }


def drag_speed(page: Page, name: str = "Threshold", steps: int = 90) -> DragSpeed:
    """The best of three drags along the whole slider. `steps` should not exceed the number of stops."""
    track = slider(page, name)
    track.hover()
    settle(page)
    page.mouse.down()
    runs = [DragSpeed(*track.evaluate(_DRAG, steps)) for _ in range(3)]
    page.mouse.up()
    return max(runs, key=lambda run: run.updates_a_second)
