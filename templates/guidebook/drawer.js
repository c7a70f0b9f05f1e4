// The theme's buttons for the drawer and for search are labels, which no keyboard reaches.
for (const label of document.querySelectorAll(".md-header__button:is([for=__drawer], [for=__search])")) {
  const toggle = document.getElementById(label.htmlFor), isDrawer = toggle.id === "__drawer"
  const named = () => document.querySelector(isDrawer ? ".md-nav--primary" : ".md-search__input")
  Object.assign(label, { tabIndex: 0, role: "button", ariaLabel: named()?.ariaLabel, ariaExpanded: "false" })
  toggle.addEventListener("change", () => label.ariaExpanded = toggle.checked)
  // The theme's script clicks a label on Enter.
  label.addEventListener("keydown", event => event.key === " " && (event.preventDefault(), label.click()))
  if (!isDrawer) continue
  toggle.addEventListener("change", () => {
    const first = document.querySelector(".md-nav--primary a.md-nav__link--active") ?? named()?.querySelector("a")
    if (toggle.checked && document.activeElement === label) first?.focus({ preventScroll: true })
  })
  addEventListener("keydown", event => event.key === "Escape" && toggle.checked && (toggle.click(), label.focus()))
}
