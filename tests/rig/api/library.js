// The team library. Only what was published can be imported, and only variables can be listed (D/api/figma-teamlibrary).
import { demand, library } from "../model/file.js";
import { later } from "./common.js";

const importing = (what, test) => (_, key) =>
  later(() => {
    const found = library.byKey.get(key);
    demand(found && !found.removed && test(found), `Could not find a published ${what} with the key "${key}"`);
    return found;
  });

const isCollection = (asset) => asset.family === "collection";

export const members = {
  figma: {
    ask: {
      importComponentByKeyAsync: importing("component", (found) => found.type === "COMPONENT"),
      importComponentSetByKeyAsync: importing("component set", (found) => found.type === "COMPONENT_SET"),
      importStyleByKeyAsync: importing("style", (found) => found.family === "style"),
    },
  },
  variables: { ask: { importVariableByKeyAsync: importing("variable", (found) => found.family === "variable") } },
  teamLibrary: {
    ask: {
      getAvailableLibraryVariableCollectionsAsync: () =>
        later(() =>
          [...library.byKey.values()]
            .filter(isCollection)
            .map(({ props, key, libraryName }) => ({ name: props.name, key, libraryName })),
        ),
      async getVariablesInLibraryCollectionAsync(_, collectionKey) {
        const { variables } = await importing("collection", isCollection)(_, collectionKey);
        return variables.map(({ props, key }) => ({ name: props.name, key, resolvedType: props.resolvedType }));
      },
    },
  },
};
