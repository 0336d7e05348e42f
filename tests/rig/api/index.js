// What the rig does for each member of the typings. A member in no table throws "not modelled".
//   get, ask:     property reads, and methods that leave the document alone
//   set, act:     property writes, and methods that edit the document
//   adjust:       property writes that are no edit, such as the selection
import * as components from "./components.js";
import * as css from "./css.js";
import * as data from "./data.js";
import * as editor from "./editor.js";
import * as exporting from "./export.js";
import * as figjam from "./figjam.js";
import * as grid from "./grid.js";
import * as groups from "./groups.js";
import * as images from "./images.js";
import * as layout from "./layout.js";
import * as library from "./library.js";
import * as nodes from "./nodes.js";
import * as paints from "./paints.js";
import * as prototyping from "./prototyping.js";
import * as slides from "./slides.js";
import * as styles from "./styles.js";
import * as text from "./text.js";
import * as variables from "./variables.js";
import * as vectors from "./vectors.js";

export { figma } from "./editor.js";

const TABLES = ["get", "set", "adjust", "ask", "act"];
const modules = [editor, nodes, layout, grid, paints, text, vectors, groups, components, variables, styles];
modules.push(library, images, exporting, css, data, prototyping, figjam, slides);

export const families = {};
for (const module of modules) {
  for (const [name, part] of Object.entries(module.members)) {
    const family = (families[name] ??= Object.fromEntries(TABLES.map((table) => [table, {}])));
    family.guard ??= part.guard;
    for (const table of TABLES) Object.assign(family[table], part[table]);
  }
}
