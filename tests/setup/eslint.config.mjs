import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/", "**/bundles/", "**/.backlot/"] },
  js.configs.recommended,
  {
    files: ["**/*.{js,mjs,cjs,jsx}"],
    // Tests also hold functions that run in a page.
    languageOptions: {
      globals: { ...globals.browser, ...globals.node },
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
    rules: {
      eqeqeq: ["error", "smart"],
      // Prettier leaves a long string or comment as it is.
      "max-len": ["error", 120],
      "no-var": "error",
      "no-duplicate-imports": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  // ESLint does not count a tag as a use of its component.
  {
    files: ["tests/**/*.jsx"],
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z][a-z]" }] },
  },
  // A released contract is never edited, even for style.
  { files: ["tests/compatibility/**"], rules: { "max-len": "off" } },
];
