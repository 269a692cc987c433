//! What tools, resources and prompts return.

use backlot_shapes::{self as shapes, Content, PromptMessage, ResourceContent};
use base64::prelude::*;
use serde::Serialize;

use crate::Result;

/// What a tool returns: one or more blocks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply(pub(crate) shapes::Reply);

impl Reply {
    fn block(block: Content) -> Self {
        Self(shapes::Reply { content: vec![block], is_error: false })
    }

    /// A block of text. The host cuts a reply's text at about 20,000 tokens, so page anything longer.
    pub fn text(text: impl Into<String>) -> Self {
        Self::block(Content::Text { text: text.into() })
    }

    /// A block of JSON text.
    pub fn json(value: &(impl Serialize + ?Sized)) -> Result<Self> {
        Ok(Self::text(serde_json::to_string(value)?))
    }

    /// A PNG or JPEG picture. The host scales it down to what clients take.
    pub fn image(bytes: &[u8], mime_type: &str) -> Self {
        Self::block(Content::Image { data: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    /// A sound.
    pub fn audio(bytes: &[u8], mime_type: &str) -> Self {
        Self::block(Content::Audio { data: BASE64_STANDARD.encode(bytes), mime_type: mime_type.into() })
    }

    /// A resource, whole.
    pub fn resource(uri: &str, resource: Resource) -> Self {
        Self::block(Content::Resource { resource: ResourceContent { uri: uri.into(), ..resource.0 } })
    }

    /// Adds another reply's blocks after these.
    pub fn and(mut self, more: Self) -> Self {
        self.0.content.extend(more.0.content);
        self
    }

    /// Marks the reply as a failure, for when an [`Error`](crate::Error) cannot carry it, as with a picture.
    pub fn failed(mut self) -> Self {
        self.0.is_error = true;
        self
    }
}

/// The content of an MCP resource.
pub struct Resource(pub(crate) ResourceContent);

impl Resource {
    /// Text of a media type.
    pub fn text(text: impl Into<String>, mime_type: &str) -> Self {
        Self(ResourceContent { text: Some(text.into()), mime_type: mime_type.into(), ..ResourceContent::default() })
    }

    /// Bytes of a media type.
    pub fn bytes(bytes: &[u8], mime_type: &str) -> Self {
        let blob = Some(BASE64_STANDARD.encode(bytes));
        Self(ResourceContent { blob, mime_type: mime_type.into(), ..ResourceContent::default() })
    }
}

/// One message of an MCP prompt.
pub struct Message(pub(crate) PromptMessage);

impl Message {
    /// The user's messages, one for each block.
    pub fn user(said: Reply) -> Vec<Self> {
        Self::from_role("user", said)
    }

    /// The assistant's messages, one for each block.
    pub fn assistant(said: Reply) -> Vec<Self> {
        Self::from_role("assistant", said)
    }

    fn from_role(role: &str, said: Reply) -> Vec<Self> {
        said.0.content.into_iter().map(|content| Self(PromptMessage { role: role.into(), content })).collect()
    }
}
