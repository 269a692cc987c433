// The modules that componentize-js makes of the WIT. They have no types, so the SDK wraps them.
declare module "backlot:plugin/*";
