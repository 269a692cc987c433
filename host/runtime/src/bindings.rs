//! The generated side of `wit/`.

use backlot_shapes::Error;

wasmtime::component::bindgen!({
    path: "../../wit",
    world: "full-plugin",
    imports: { default: async },
    exports: { default: async },
    with: { "backlot:plugin/store.guard": backlot_store::Guard },
});

pub use self::backlot::plugin as imports;
pub use self::exports::backlot::plugin as exported;

/// What an import returns: a failure is for the guest to see, and does not stop it.
pub type GuestResult<T> = Result<T, imports::types::Error>;

impl From<Error> for imports::types::Error {
    fn from(Error { kind, message, detail }: Error) -> Self {
        Self { kind: kind.as_str().into(), message, detail: detail.map(|detail| detail.to_string()) }
    }
}

impl From<imports::types::Error> for Error {
    fn from(imports::types::Error { kind, message, detail }: imports::types::Error) -> Self {
        Self { kind: kind.into(), message, detail: detail.and_then(|detail| serde_json::from_str(&detail).ok()) }
    }
}
