//! A gate that follows the policy.

use std::sync::{Arc, RwLock};

use super::gate::Gate;

/// The gate of something that outlasts an edit of the policy, such as a job or a tab. Its clones share it.
#[derive(Clone)]
pub struct CurrentGate(Arc<RwLock<Gate>>);

impl CurrentGate {
    pub fn new(gate: Gate) -> Self {
        Self(Arc::new(RwLock::new(gate)))
    }

    pub fn get(&self) -> Gate {
        self.0.read().unwrap().clone()
    }

    pub fn set(&self, gate: Gate) {
        *self.0.write().unwrap() = gate;
    }
}
