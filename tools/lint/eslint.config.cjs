// TypeScript checks the names, as it knows Node's and the browser's.
module.exports = [require("@eslint/js").configs.recommended, { rules: { "no-undef": "off" } }];
