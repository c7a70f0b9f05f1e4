// An image that the page shows much smaller than it is can be enlarged, in the frame that diagrams have.
{
  const template = document.getElementById("__image_frame")
  const enlarge = image => {
    const frame = template.content.firstElementChild.cloneNode(true), svg = frame.querySelector("svg")
    svg.setAttribute("viewBox", `0 0 ${image.naturalWidth} ${image.naturalHeight}`)
    svg.setAttribute("aria-label", image.ariaLabel)
    svg.firstElementChild.setAttribute("href", image.currentSrc)
    // A screenshot often has two pixels for each of the screen that it was taken from.
    frame.style.setProperty("--gb-least", `${Math.max(image.naturalWidth / 2, image.clientWidth)}px`)
    frame.addEventListener("toggle", ({ newState }) => newState === "closed" && (frame.remove(), image.focus()))
    document.body.appendChild(frame).showPopover()
  }
  const sizes = new ResizeObserver(changes => {
    for (const { target: image } of changes) {
      // An image that its author made small, such as a logo, is left alone.
      const isLarge = image.clientWidth > 280 && image.naturalWidth > 1.2 * image.clientWidth
      if (!isLarge || image.classList.contains("gb-enlargeable")) continue
      image.classList.add("gb-enlargeable")
      Object.assign(image, { tabIndex: 0, role: "button", ariaLabel: `${template.dataset.label} ${image.alt}`.trim() })
      image.addEventListener("click", () => enlarge(image))
      image.addEventListener("keydown", event => ["Enter", " "].includes(event.key) && (event.preventDefault(), enlarge(image)))
    }
  })
  const watch = () => document.querySelectorAll(".md-typeset img:not(a *, button *, .gb-hero *)").forEach(each => sizes.observe(each))
  // The theme announces each page that it loads in place.
  if (template) window.document$ ? document$.subscribe(watch) : watch()
}
