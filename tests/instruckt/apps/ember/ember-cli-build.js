const EmberApp = require("ember-cli/lib/broccoli/ember-app");

module.exports = (defaults) => new EmberApp(defaults, { tests: false, sourcemaps: { enabled: false } }).toTree();
