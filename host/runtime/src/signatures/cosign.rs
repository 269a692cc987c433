//! The forms in which cosign writes a signature.

use base64::prelude::*;
use serde_json::Value;

/// An attestation, such as the report of a scan, comes in the same envelope with another predicate.
const SIGNING_PREDICATE: &str = "https://sigstore.dev/cosign/sign/v1";
const STATEMENT_TYPE: &str = "application/vnd.in-toto+json";
const CLASSIC_TYPE: &str = "cosign container image signature";

pub struct Signature {
    pub bytes: Vec<u8>,
    /// What was signed in place of the component itself.
    pub claim: Option<Claim>,
}

pub struct Claim {
    pub message: Vec<u8>,
    /// The digests that it vouches for, in hex.
    pub subjects: Vec<String>,
}

/// Reads a Sigstore bundle, a classic signature as `cosign download signature` prints it, or what `sign-blob` writes.
pub fn parse(document: &str) -> Option<Signature> {
    let text = document.trim_start_matches('\u{feff}').trim();
    let json = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
    if let Some(envelope) = json.get("dsseEnvelope") {
        let claim = enveloped(&decode(&envelope["payload"])?);
        return Some(Signature { bytes: decode(&envelope["signatures"][0]["sig"])?, claim: Some(claim) });
    }
    if let Some(payload) = json.get("Payload") {
        return Some(Signature { bytes: decode(&json["Base64Signature"])?, claim: Some(classic(decode(payload)?)) });
    }
    let bytes =
        [&json["messageSignature"]["signature"], &json["base64Signature"], &json].into_iter().find_map(decode)?;
    Some(Signature { bytes, claim: None })
}

fn decode(value: &Value) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(value.as_str()?).ok().filter(|bytes| !bytes.is_empty())
}

/// An envelope's signature covers the payload with its type, in DSSE's encoding. So one of another type is not valid.
fn enveloped(payload: &[u8]) -> Claim {
    let statement: Value = serde_json::from_slice(payload).unwrap_or_default();
    let subjects = statement["subject"].as_array().filter(|_| statement["predicateType"] == SIGNING_PREDICATE);
    let subjects = subjects.into_iter().flatten().filter_map(|subject| subject["digest"]["sha256"].as_str());
    let head = format!("DSSEv1 {} {STATEMENT_TYPE} {} ", STATEMENT_TYPE.len(), payload.len());
    Claim { message: [head.as_bytes(), payload].concat(), subjects: subjects.map(Into::into).collect() }
}

fn classic(message: Vec<u8>) -> Claim {
    let critical = &serde_json::from_slice::<Value>(&message).unwrap_or_default()["critical"];
    let subject = critical["image"]["docker-manifest-digest"].as_str().filter(|_| critical["type"] == CLASSIC_TYPE);
    Claim {
        subjects: Vec::from_iter(subject.and_then(|digest| digest.strip_prefix("sha256:")).map(Into::into)),
        message,
    }
}
