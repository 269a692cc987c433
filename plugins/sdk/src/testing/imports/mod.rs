//! The interfaces of `wit/` as the stand-in answers them, under the names and signatures of the real bindings.

pub mod http;
pub mod jobs;
pub mod store;

/// Functions that only the real host has.
macro_rules! unavailable {
    ($($name:ident($($parameter:ty),*) -> $result:ty;)*) => {
        $(pub fn $name($(_: $parameter),*) -> crate::testing::state::Wire<$result> {
            let message = concat!("The stand-in host cannot do ", stringify!($name), ": it has no browser and no media.");
            Err(crate::Error::unavailable(message).into())
        })*
    };
}

pub mod browser {
    use super::store::Location;

    unavailable! {
        open(Option<&str>, &str) -> String;
        pages() -> String;
        close(&str) -> ();
        navigate(&str, &str, &str) -> String;
        act(&str, &str) -> String;
        type_secret(&str, &str, &str, &str) -> String;
        upload(&str, &[Location], &str, &str) -> String;
        save_download(&str, &str, &Location) -> u64;
        snapshot(&str, &str) -> String;
        describe(&str, &str) -> String;
        read(&str, &str) -> String;
        facts(&str) -> String;
        text(&str) -> String;
        wait(&str, &str) -> String;
        picture(&str, &str) -> String;
        pdf(&str, &str) -> Vec<u8>;
        start_recording(&str, &str) -> ();
        recorded(&str, u32) -> String;
        stop_recording(&str) -> ();
        watch_writes(&str, &str) -> ();
        writes(&str, &str) -> String;
        release_write(&str, u32) -> ();
        drop_write(&str, u32) -> ();
        resume(&str) -> Vec<u8>;
        evaluate(&str, &str) -> String;
        inject(&str, &str) -> ();
        send(&str, &str) -> ();
        receive(&str, u32) -> String;
    }
}

pub mod media {
    use super::store::Location;
    pub use crate::bindings::backlot::plugin::media::{Frame, Line};

    unavailable! {
        abilities(&str) -> String;
        speak(&[Line], &str) -> String;
        render(&[Location], &str, &Location) -> String;
        join_frames(&[Frame], &Location) -> String;
    }
}

pub mod catalog {
    use crate::testing::state::{Wire, with};

    pub fn put(key: &str, _entry: &str) -> Wire<String> {
        with(|state| {
            state.catalog.insert(key.into());
            Ok(format!("/mcp/{}/{key}", state.descriptor.name))
        })
    }

    pub fn remove(key: &str) -> Wire<()> {
        with(|state| state.catalog.remove(key));
        Ok(())
    }

    pub fn keys() -> Wire<Vec<String>> {
        Ok(with(|state| state.catalog.iter().cloned().collect()))
    }
}

pub mod log {
    use backlot_shapes::Progress;

    pub use crate::bindings::backlot::plugin::log::Level;
    use crate::testing::state::STATE;

    /// This needs no host, so that a test of plain logic may log.
    pub fn write(_level: Level, message: &str) {
        eprintln!("{message}");
        STATE.with_borrow_mut(|state| state.iter_mut().for_each(|state| state.log.push(message.into())));
    }

    pub fn progress(done: f64, total: Option<f64>, message: &str) {
        let id = crate::context().job;
        STATE.with_borrow_mut(|state| {
            if let Some(job) =
                state.iter_mut().flat_map(|state| &mut state.jobs).find(|job| Some(&job.id) == id.as_ref())
            {
                job.status.progress = Some(Progress { done, total, message: message.into() });
            }
        });
    }
}

pub mod person {
    use crate::testing::state::{Wire, with};
    use crate::{Error, json};

    pub fn ask(question: &str) -> Wire<String> {
        with(|state| {
            state.questions.push(json::decode(question)?);
            let nobody =
                || Error::unavailable("Nobody can be asked here. Script an answer with `accept` or `decline`.");
            Ok(json::encode(&state.answers.pop_front().ok_or_else(nobody)?))
        })
    }
}

pub mod settings {
    use std::collections::BTreeSet;

    use crate::json;
    use crate::testing::state::{Wire, denied, with};

    pub fn get() -> String {
        with(|state| json::encode(&state.settings))
    }

    pub fn has_secret(name: &str) -> bool {
        with(|state| state.asks_for_secret(name) && state.secrets.iter().any(|known| known == name))
    }

    /// `*` stands for those that the test has written to.
    pub fn folders() -> Vec<String> {
        with(|state| {
            let mut names: BTreeSet<_> = state.descriptor.asks.folders.keys().cloned().collect();
            if names.remove("*") {
                names.extend(state.files.keys().filter_map(|(folder, _)| folder.clone()));
            }
            names.into_iter().collect()
        })
    }

    pub fn base_url() -> Wire<String> {
        let mount = with(|state| state.descriptor.asks.mount.clone());
        Ok(format!("http://127.0.0.1:7420{}", mount.ok_or_else(|| denied("serve routes".into(), "routes"))?))
    }
}

pub mod system {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    use crate::testing::state::{Wire, with};

    pub fn now() -> u64 {
        with(|state| state.now)
    }

    pub fn elapsed() -> u64 {
        with(|state| state.began.map_or(0, |began| state.now - began))
    }

    pub fn sleep(milliseconds: u32) -> Wire<()> {
        with(|state| state.wait(milliseconds));
        Ok(())
    }

    /// The same in each run of a test.
    pub fn random() -> (u64, u64) {
        let bits = || BuildHasherDefault::<DefaultHasher>::default().hash_one(with(|state| state.next_serial()));
        (bits(), bits())
    }
}
