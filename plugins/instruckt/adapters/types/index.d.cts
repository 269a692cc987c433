import type { IncomingMessage, ServerResponse } from "node:http";

export interface Annotation {
  id: string;
  /** The page's address, or only its path. */
  url: string;
  /** A percentage of the viewport's width. */
  x: number;
  /** Pixels from the top of the page. */
  y: number;
  element: string;
  element_path: string;
  css_classes: string | null;
  bounding_box: Record<string, number> | null;
  selected_text: string | null;
  nearby_text: string | null;
  comment: string;
  /** The picture's file name. */
  screenshot: string | null;
  /** `fix`, `change`, `question` or `approve`. */
  intent: string;
  /** `blocking`, `important` or `suggestion`. */
  severity: string;
  framework: { component: string; source_file?: string; source_line?: number } | null;
  resolved: boolean;
  /** `pending` or `resolved`; `dismissed` in the answer to a dismissal. */
  status: string;
  created_at: string;
  /** What the agent said that it changed. */
  summary?: string;
  thread?: { author: "agent" | "human"; text: string; created_at: string }[];
}

export interface CreateAnnotationInput extends Partial<
  Omit<Annotation, "id" | "resolved" | "status" | "created_at" | "summary" | "thread">
> {
  url: string;
  comment: string;
  /** A PNG or JPEG picture in a base64 `data:` URL. */
  screenshot?: string | null;
}

export interface UpdateAnnotationInput {
  comment?: string;
  intent?: string;
  severity?: string;
  /** A new picture in a `data:` URL, or null for none. */
  screenshot?: string | null;
  resolved?: boolean;
  /** `dismissed` deletes the annotation and its pictures. */
  status?: "pending" | "resolved" | "dismissed";
}

export interface HostOptions {
  /** The notes' folder. By default the `dir` of Backlot's policy, which is `.instruckt`. */
  dir?: string;
  /** The `backlot` executable. By default `$BACKLOT_BIN`, else `backlot` on the PATH. */
  binary?: string;
}

export interface RouteOptions extends HostOptions {
  /** Where the annotations are served: `/api/annotations` by default. */
  route?: string;
}

/** A refusal, or Backlot's absence. Express answers with its `status`. */
export class InstrucktError extends Error {
  constructor(status: number, message: string);
  /** 400 or 413 for bad input, 404 for an unknown id, 500 for a damaged file, 503 when Backlot cannot run. */
  status: number;
}

/** The notes of one folder. Every method rejects with an {@link InstrucktError}. */
export class InstrucktStorage {
  constructor(dir?: string, options?: Omit<HostOptions, "dir">);
  getAll(): Promise<Annotation[]>;
  getPending(): Promise<Annotation[]>;
  add(input: CreateAnnotationInput): Promise<Annotation>;
  update(id: string, input: UpdateAnnotationInput): Promise<Annotation>;
  resolve(id: string): Promise<Annotation>;
  /** Gives null when there is no such picture. */
  getScreenshot(id: string): Promise<Buffer | null>;
}

/** The three routes as plain functions, for any server. */
export function createRequestHandlers(storage: InstrucktStorage): {
  getAnnotations(): Promise<Annotation[]>;
  createAnnotation(input: CreateAnnotationInput): Promise<Annotation>;
  updateAnnotation(id: string, input: UpdateAnnotationInput): Promise<Annotation>;
};

export type Middleware = (request: IncomingMessage, response: ServerResponse, next: (error?: unknown) => void) => void;

/** Every route, the pictures and the widget, for Express or Connect: `app.use(createMiddleware())`. */
export function createMiddleware(options?: RouteOptions): Middleware;

/** What Ember CLI's `server/index.js` exports. */
export function createEmberMiddleware(options?: RouteOptions): (app: { use(middleware: Middleware): unknown }) => void;

export type RouteHandler = (request: Request) => Promise<Response>;

/** What Next.js's `app/api/annotations/[[...slug]]/route.ts` exports. */
export function createHandlers(options?: HostOptions): Record<"GET" | "POST" | "PATCH" | "OPTIONS", RouteHandler>;

export interface ViteOptions extends RouteOptions {
  /** Whether to put Backlot's widget in the page: true by default. */
  widget?: boolean;
}

/** A Vite plugin that serves the routes and adds the widget, in development only. */
export function instruckt(options?: ViteOptions): {
  name: string;
  apply: "serve";
  configureServer(server: { middlewares: { use(middleware: Middleware): unknown } }): void;
  transformIndexHtml(): { tag: string; attrs: Record<string, string>; injectTo: "head-prepend" }[];
};
