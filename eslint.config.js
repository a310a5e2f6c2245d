import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", ".tools/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Comments must stay text: use createElement and textContent.",
        })),
      ],
    },
  },
  { files: ["extension/**/*.js"], languageOptions: { globals: globals.webextensions } },
  // Content scripts cannot be modules.
  { files: ["extension/**/content/*.js", "extension/**/settings.js"], languageOptions: { sourceType: "script" } },
  { files: ["dashboard/**/*.js"], languageOptions: { globals: { Plotly: "readonly" } } },
];
