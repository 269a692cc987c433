import Application from "@ember/application";
import Resolver from "ember-resolver";

export default class App extends Application {
  modulePrefix = "ember-app";
  Resolver = Resolver;
}
