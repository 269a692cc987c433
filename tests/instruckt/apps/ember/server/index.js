const { createEmberMiddleware } = require("backlot-instruckt/ember");

module.exports = createEmberMiddleware({ route: "/feedback/annotations/", dir: "notes/ui" });
