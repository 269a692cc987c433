use backlot_shapes::Progress;

use crate::bindings::imports::log::{self, Level};
use crate::sandbox::Invocation;

impl log::Host for Invocation {
    async fn write(&mut self, level: Level, message: String) {
        let level = match level {
            Level::Debug => tracing::Level::DEBUG,
            Level::Info => tracing::Level::INFO,
            Level::Warning => tracing::Level::WARN,
            Level::Error => tracing::Level::ERROR,
            Level::Fatal => return self.output.fatal(&message),
        };
        self.output.write(level, &message);
    }

    async fn progress(&mut self, done: f64, total: Option<f64>, message: String) {
        if let Some(report) = self.call.progress.as_ref().filter(|_| done.is_finite()) {
            let message = format!("{message:.4000}").replace(|c: char| c.is_control() && c != '\n', " ");
            report(Progress { done, total: total.filter(|total| total.is_finite()), message });
        }
    }
}
