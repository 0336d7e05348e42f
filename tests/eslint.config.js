import js from "@eslint/js";
import figma from "@figma/eslint-plugin-figma-plugins";
import globals from "globals";
import typescript from "typescript-eslint";

const unused = { argsIgnorePattern: "^_", caughtErrorsIgnorePattern: "^_" };

export default [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "always", { null: "ignore" }], "prefer-const": "error", "no-var": "error" } },
  {
    files: ["tests/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { "no-unused-vars": ["error", unused] },
  },
  {
    // These files share one scope, so tsc finds the undefined names.
    files: ["plugin/**"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { ...unused, vars: "local" }] },
  },
  {
    files: ["plugin/main/**"],
    languageOptions: { parser: typescript.parser, parserOptions: { project: "plugin/main/tsconfig.json" } },
    plugins: { "@figma/figma-plugins": figma },
    rules: figma.flatConfigs["recommended-problems-only"].rules,
  },
];
