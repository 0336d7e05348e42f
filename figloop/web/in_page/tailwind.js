// Finds Tailwind's classes that nothing styles, and loads its compiler.

/**
 * @param {boolean} isServed
 * @returns {string[] | null} The page's utility classes, such as `p-4`, if it has no styles for them.
 */
export function unstyledClasses(isServed) {
  const utility =
    /^(-?[mp][xytrbl]?-\d|[wh]-(\d|full)|(gap|space-[xy]|grid-cols)-\d|(bg|text|border)-([a-z]+-\d+|white)$|text-(xs|sm|\d?xl|lg)$|rounded(-(sm|md|lg|\d?xl|full))?$|flex$|items-(center|start|end)$|font-(bold|semibold|medium)$)/;
  const names = new Set([...document.querySelectorAll("[class]")].flatMap((element) => [...element.classList]));
  const classes = [...names].filter((name) => utility.test(name)).slice(0, 20);
  if (classes.length < 2) return null;

  const selectors = [];
  let isPartlyRead = false;
  const read = (owner) => {
    try {
      for (const rule of owner.cssRules ?? []) {
        selectors.push(rule.selectorText ?? "");
        read(rule.styleSheet ?? rule);
      }
    } catch {
      isPartlyRead = true; // a style sheet of another origin
    }
  };
  [...document.styleSheets, ...document.adoptedStyleSheets].forEach(read);
  const named = new Set(
    selectors.flatMap((text) => text.match(/(?<=\.)(?:[\w-]|\\.)+/g) ?? []).map((name) => name.replaceAll("\\", "")),
  );
  const lookOf = (name) => {
    const probe = document.documentElement.appendChild(document.createElement("span"));
    probe.className = name;
    const style = getComputedStyle(probe);
    const look = String([...style].map((property) => style.getPropertyValue(property)));
    probe.remove();
    return look;
  };
  const plain = isPartlyRead && lookOf("");
  const unstyled = classes.filter((name) => !named.has(name) && (!isPartlyRead || lookOf(name) === plain));
  // A page that styles other classes may have a few that only look like utilities.
  const isEnough = named.size || isPartlyRead ? !isServed && unstyled.length > 3 : true;
  return isEnough && unstyled.length > 0.75 * classes.length ? unstyled : null;
}

/**
 * @param {string} src
 * @param {string} integrity
 */
export async function loadScript(src, integrity) {
  await new Promise((done) => {
    const settings = { src, integrity, crossOrigin: "anonymous", onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("script"), settings));
    setTimeout(done, 10000);
  });
  await new Promise((done) => setTimeout(done, 50));
}
