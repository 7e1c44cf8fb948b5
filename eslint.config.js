import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "output"] },
  js.configs.recommended,
  { files: ["static/**", "src/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
