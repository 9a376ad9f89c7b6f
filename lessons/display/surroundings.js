// What a canvas does for the whole explorer around it: keep its keys, show that it is busy, and fit it on the screen.

const MARGIN = 24; // pixels of the notebook's height that a widget leaves free
const LEAST_ZOOM = 0.4;

// JupyterLab takes a bare key as a command for the cell, such as "m" for Markdown, so none may leave the widget.
function keepKeys(explorer, model) {
  explorer.tabIndex = -1;
  explorer.addEventListener("keydown", (event) => {
    const leaves = ["Escape", "Tab"].includes(event.key) || (event.key === "Enter" && event.shiftKey);
    if (leaves || event.ctrlKey || event.metaKey || event.altKey) return;
    event.stopPropagation();
    const typing = event.target.isContentEditable || event.target.matches("input[type=text]");
    if (typing || !model.get("shortcuts").includes(event.key)) return;
    event.preventDefault(); // or a menu would jump to the option that starts with this letter
    model.send({ key: event.key });
  });

  // A slider's track takes no focus, so a press on it would leave the keys with the cell.
  function takeFocus({ target }) {
    const thumb = target.closest(".widget-slider")?.querySelector(".noUi-handle, .ui-slider-handle");
    function focus() {
      if (thumb && !target.isContentEditable) thumb.focus({ preventScroll: true });
      else if (!explorer.contains(document.activeElement)) explorer.focus({ preventScroll: true });
    }
    setTimeout(focus);
    window.addEventListener("mouseup", focus, { once: true });
  }
  explorer.addEventListener("pointerdown", takeFocus, { capture: true });
}

// Python says when it is drawing. A kernel that is busy with something else says nothing, so it is also pinged after
// each action. The style sheet holds the sign back for 25 ms.
function showBusy(explorer, root, model) {
  let unanswered = 0;
  const update = () => root.setAttribute("aria-busy", unanswered > 0 || model.get("busy"));
  function ping() {
    unanswered += 1;
    update();
    setTimeout(() => model.send({ ping: true })); // the action's own message must go first
  }
  // A box stops its keys from rising, so they are caught going down.
  for (const type of ["change", "keydown", "pointerup", "click"]) explorer.addEventListener(type, ping, { capture: true });
  model.on("msg:custom", () => {
    unanswered = Math.max(unanswered - 1, 0); // another view of this widget may have asked
    update();
  });
  model.on("change:busy", update);
  update();
}

// Shrink the photos until controls, pictures and readout are in view together.
function fitPhotos(explorer, root) {
  const room = explorer.closest(".jp-WindowedPanel-outer")?.clientHeight;
  if (!room || !root.querySelector(".photo")) return;
  for (let zoom = 1; zoom >= LEAST_ZOOM; zoom -= 0.04) {
    root.style.setProperty("--zoom", zoom);
    if (explorer.offsetHeight <= room - MARGIN) return;
  }
}
