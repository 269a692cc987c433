//! One-time codes from a seed, each typed once.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use backlot_shapes::{Error, Result};
use totp_rs::{Builder, Secret, Totp};

/// A code with less time left might lapse before the site sees it.
const SHORTEST_LIFE: Duration = Duration::from_secs(3);

pub struct Codes {
    totp: Totp,
    /// Holds the number of the last period whose code was typed, for every host of the home.
    used: PathBuf,
}

impl Codes {
    /// `seed` is base32 as sites show it, or an `otpauth://` address. An error does not repeat it.
    pub fn new(name: &str, seed: &str, used: PathBuf) -> Result<Self> {
        let unreadable = || {
            Error::invalid(format!(
                "The secret {name:?} is of kind \"totp\", and is neither base32 nor an otpauth://totp/ address."
            ))
        };
        Ok(Self {
            totp: parse(seed)
                .filter(|it| it.step() > 0 && !it.secret().as_bytes().is_empty())
                .ok_or_else(unreadable)?,
            used,
        })
    }

    /// The seed as it may stand on a page.
    pub fn base32(&self) -> String {
        self.totp.secret().to_base32()
    }

    /// How long it is until there is a code that is unused and will last. Sites take each only once.
    pub fn until_fresh(&self) -> Duration {
        let (period, now) = (self.totp.step() * 1000, backlot_base::unix_milliseconds());
        let left = Duration::from_millis(period - now % period);
        let is_used = fs::read_to_string(&self.used).is_ok_and(|used| used == (now / period).to_string());
        if is_used || left < SHORTEST_LIFE { left } else { Duration::ZERO }
    }

    /// The code of this moment, which counts as used.
    pub fn take(&self) -> String {
        let now = backlot_base::unix_milliseconds() / 1000;
        // Without the note a site may refuse a code, and says so.
        let _ = self.used.parent().map(fs::create_dir_all);
        let _ = fs::write(&self.used, (now / self.totp.step()).to_string());
        self.totp.generate(now).to_string()
    }
}

fn parse(seed: &str) -> Option<Totp> {
    let base32 = |text: &str| text.to_uppercase().replace([' ', '-', '='], "");
    let Ok(mut address) = url::Url::parse(seed.trim()) else {
        // Many sites give seeds that are shorter than the standard asks.
        return Some(
            Builder::new().with_secret(Secret::try_from_base32(base32(seed.trim())).ok()?).build_noncompliant(),
        );
    };
    // The names in it are for people, and the library refuses some that sites write.
    let kept = address.query_pairs().filter(|(name, _)| name != "issuer").map(|(name, value)| match &*name {
        "secret" | "algorithm" => (name.into_owned(), base32(&value)),
        _ => (name.into_owned(), value.into_owned()),
    });
    let kept: Vec<_> = kept.collect();
    address.query_pairs_mut().clear().extend_pairs(kept);
    address.set_path("/account");
    Totp::from_url_unchecked(address).ok().filter(|it| (6..=9).contains(&it.digits()) && it.step() <= 3600)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seed of RFC 6238's test vectors.
    const SEED: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    #[test]
    fn a_seed_is_read_as_sites_show_it() {
        let at_59 = |seed: &str| parse(seed).map(|totp| totp.generate(59).to_string());
        for seed in [SEED, " gezd gnbv gy3t qojq gezd gnbv gy3t qojq\r\n"] {
            assert_eq!(at_59(seed).as_deref(), Some("287082"));
        }
        let address =
            format!("otpauth://totp/Forge%20(host:3000):ada?issuer=Other&digits=8&algorithm=sha1&secret={SEED}");
        assert_eq!(at_59(&address).as_deref(), Some("94287082"));
        assert_eq!([at_59("not base32!"), at_59(&format!("otpauth://hotp/a?secret={SEED}"))], [None, None]);
    }

    #[test]
    fn a_code_that_was_taken_is_not_fresh_for_another_host() {
        let folder = tempfile::tempdir().unwrap();
        let seed = format!("otpauth://totp/a?period=3600&secret={SEED}");
        let codes = || Codes::new("a", &seed, folder.path().join("codes/a")).unwrap();
        std::thread::sleep(codes().until_fresh());
        codes().take();
        assert!(codes().until_fresh() > Duration::ZERO);
    }
}
