//! What a target that someone wrote may be, of which only a role and a name are known.

use super::{Profile, Purpose};

/// Whether an element has the written role, for a purpose that a role alone does not show: a `<select>` is a combobox
/// like any drawn one, and a file input is a button.
pub(super) fn has_unwritten_purpose(was: &Profile, now: &Profile) -> bool {
    let is_bare = was.element.tag.is_empty() && was.purpose == Purpose::Press;
    is_bare
        && match (was.element.role.as_str(), now.purpose) {
            ("combobox" | "listbox", Purpose::Choose) => now.element.tag == "select",
            ("combobox", Purpose::Type) | ("radio", Purpose::Choose) | ("button", Purpose::Upload) => {
                now.element.has_role(&was.element.role)
            }
            _ => false,
        }
}
