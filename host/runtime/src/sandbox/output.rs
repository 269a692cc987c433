//! Where an instance's log lines, standard output and standard error go: to the host's standard error, within limits.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use tokio::io::AsyncWrite;
use tracing::Level;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};

const LINE_LIMIT: u32 = 1000;
const LINE_LENGTH: usize = 2000;
/// How many of the last printed lines explain a trap: enough for the end of a traceback.
const TAIL: usize = 6;

/// The log of one instance.
#[derive(Clone)]
pub struct Output(Arc<Mutex<Lines>>);

#[derive(Default)]
struct Lines {
    plugin: String,
    count: u32,
    unfinished: Vec<u8>,
    last_words: Vec<String>,
}

impl Lines {
    /// Logs a line. Control characters are blanked, so that it cannot drive a terminal or pose as another's line.
    fn write(&mut self, level: Level, message: &str) -> String {
        let line = format!("{message:.LINE_LENGTH$}").replace(char::is_control, " ");
        let plugin = &self.plugin;
        self.count = self.count.saturating_add(1);
        match level {
            _ if self.count == LINE_LIMIT + 1 => tracing::warn!("{plugin}: lines past {LINE_LIMIT} are dropped"),
            _ if self.count > LINE_LIMIT => {}
            Level::ERROR => tracing::error!("{plugin}: {line}"),
            Level::WARN => tracing::warn!("{plugin}: {line}"),
            Level::INFO => tracing::info!("{plugin}: {line}"),
            _ => tracing::debug!("{plugin}: {line}"),
        }
        line
    }

    fn finish_line(&mut self) {
        if !self.unfinished.is_empty() {
            let printed = std::mem::take(&mut self.unfinished);
            let line = self.write(Level::INFO, &String::from_utf8_lossy(&printed));
            self.last_words.drain(..self.last_words.len().saturating_sub(TAIL - 1));
            self.last_words.push(line);
        }
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        self.finish_line();
    }
}

impl Output {
    pub fn new(plugin: &str) -> Self {
        let mut lines = Lines::default();
        lines.plugin = plugin.into();
        Self(Arc::new(Mutex::new(lines)))
    }

    pub fn write(&self, level: Level, message: &str) {
        self.0.lock().unwrap().write(level, message);
    }

    /// Logs why the instance is about to trap.
    pub fn fatal(&self, message: &str) {
        let mut lines = self.0.lock().unwrap();
        lines.last_words = vec![lines.write(Level::ERROR, message)];
    }

    /// What the instance last printed, or said of its own end.
    pub fn last_words(&self) -> Option<String> {
        let mut lines = self.0.lock().unwrap();
        lines.finish_line();
        Some(lines.last_words.join("\n")).filter(|words| !words.is_empty())
    }
}

impl AsyncWrite for Output {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let mut lines = self.0.lock().unwrap();
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            lines.unfinished.extend_from_slice(piece.strip_suffix(b"\n").unwrap_or(piece));
            if piece.ends_with(b"\n") || lines.unfinished.len() > LINE_LENGTH {
                lines.finish_line();
            }
        }
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

impl IsTerminal for Output {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Output {
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(self.clone())
    }
}
