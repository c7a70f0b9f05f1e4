// What the scripts know about the page, and TypeScript cannot.

/** Material's stream of the pages that it loads. Other themes have none. */
declare var document$: { subscribe(listener: () => void): void } | undefined

/** The file of each script that only some pages need. `publish/assets.py` defines it. */
declare const gbScriptsBySelector: Record<string, string>

/** The element that each selector finds. List a selector here when a script needs more than an `Element`. */
interface Selected {
  ".gb-menu--version summary": HTMLElement
  ".gb-menus": HTMLElement
  ".gb-search": HTMLElement
  ".md-header__button:is([for=__drawer], [for=__search])": HTMLLabelElement
  ".md-nav--primary a.md-nav__link--active": HTMLAnchorElement
  ".md-typeset img:not(a *, button *, .gb-hero *)": HTMLImageElement
  "a, .gb-more-results": HTMLElement
  ":scope > svg": SVGSVGElement
  "[data-zoom]": HTMLButtonElement
  "form.gb-picker": HTMLFormElement
  "input[data-group]": HTMLInputElement
  "link[rel=alternate]": HTMLLinkElement
}

interface ParentNode {
  querySelector<S extends keyof Selected>(selector: S): Selected[S] | null
  querySelectorAll<S extends keyof Selected>(selector: S): NodeListOf<Selected[S]>
}

/** The frame in which an image is enlarged. */
interface ImageFrame extends HTMLElement {
  cloneNode(deep: true): ImageFrame
}

interface Document {
  getElementById(id: "__image_frame"): (HTMLTemplateElement & { content: { firstElementChild: ImageFrame } }) | null
  /** The scripts use only the checkboxes of the drawer and of search, and else ask whether an id exists. */
  getElementById(id: string): HTMLInputElement | null
  addEventListener(type: "beforetoggle", listener: (event: Omit<ToggleEvent, "target"> & { target: HTMLElement }) => void, capture: true): void
}

interface EventTarget {
  /** Only elements have it, so the scripts call it with `?.`. */
  closest?(selector: string): HTMLAnchorElement | null
}

// A ResizeObserver returns the images that it was given as plain elements.
interface Element {
  readonly naturalWidth?: number
  readonly alt?: string
}
interface ElementEventMap {
  keydown: KeyboardEvent
}

// The browser turns these values into strings.
interface HTMLLabelElement {
  get ariaExpanded(): string | null
  set ariaExpanded(value: string | boolean | null)
}
interface Location extends URL {
  // These let it pass as the base of a URL, and still cannot be used.
  password: never
  searchParams: never
  toJSON: never
  username: never
}

// Any element can be looked for in a list of elements.
interface Array<T> {
  indexOf(this: Element[], element: Element): number
}
