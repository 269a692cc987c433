module.exports = (environment) => ({
  modulePrefix: "ember-app",
  environment,
  rootURL: "/",
  locationType: "history",
  APP: {},
});
