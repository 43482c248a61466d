// `scripts/test` installs what this needs, and puts it on NODE_PATH.
const globals = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  { files: ["src/**/*.js"], languageOptions: { globals: { ...globals.browser, XRWebGLLayer: "readonly" } } },
  {
    files: ["tests/**/*.js", "tools/**/*.cjs", "*.cjs"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
];
