/** A shape as the host takes it: any field may be left out, but for those that a variant needs. */
export type Given<T> = T extends { type: string }
  ? T
  : T extends Array<infer Item>
    ? Array<Given<Item>>
    : T extends object
      ? { [Key in keyof T]?: Given<T[Key]> }
      : T;
