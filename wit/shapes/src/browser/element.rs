//! How an element is described, and how one is asked for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Readable, Sought, is_default};

/// A point in the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Point {
    /// From the left.
    pub x: f64,
    /// From the top.
    pub y: f64,
}

/// A box in the viewport. It may reach outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The width.
    pub width: f64,
    /// The height.
    pub height: f64,
}

impl Rect {
    /// The middle of the box.
    pub fn center(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    /// The right edge.
    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self { x, y, width: self.right().max(other.right()) - x, height: self.bottom().max(other.bottom()) - y }
    }

    /// What the two have in common, if anything.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (width, height) = (self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y);
        (width > 0.0 && height > 0.0).then_some(Self { x, y, width, height })
    }

    /// The box with a margin on each side.
    pub fn grown(self, by: f64) -> Self {
        Self { x: self.x - by, y: self.y - by, width: self.width + 2.0 * by, height: self.height + 2.0 * by }
    }
}

/// An element, as actions, queries and the recorder all describe it. Texts have their white space
/// collapsed and are cut at a few hundred characters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Element {
    /// Names the element as a [`Target`] while it stays what is described here. Worthless in
    /// another tab or document.
    #[serde(rename = "ref")]
    #[serde(skip_serializing_if = "is_default")]
    pub reference: String,
    /// The ARIA role, or `generic`. Inputs that ARIA gives no role (password, date, colour) are
    /// `textbox`, a file input is `button`, and so is a `<summary>`.
    pub role: String,
    /// The role by its own tag alone, where its place or its name gives it another: `banner` for
    /// a section's header. Descriptions that were stored by release 0.1.0 have this as their role.
    #[serde(skip_serializing_if = "is_default")]
    pub basic_role: String,
    /// The accessible name; for a clickable element with no role, its text.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The tag, in lower case.
    pub tag: String,
    /// A field's visible label: its `<label>`, else the text that stands just before or below it. A
    /// button that is drawn inside a field has that field's.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// How far the label can be trusted to be its own.
    #[serde(skip_serializing_if = "is_default")]
    pub label_kind: LabelKind,
    /// It opens a list or a picker, and its text, and perhaps its name, is what was chosen there.
    #[serde(skip_serializing_if = "is_default")]
    pub shows_value: bool,
    /// The text shown inside it. Never what a field holds.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// Those that may identify it: `id`, `name`, `type`, `class`, `href`, `placeholder`, `title`,
    /// `alt`, `autocomplete`, `aria-label`, `data-*`, a button's or a tick's `value`, and so on.
    /// `icon` holds the classes or the file name of a picture inside it, `badge` a count that is
    /// drawn as one, `address` where a relative `href` leads, from the site's root, and `blocks` its
    /// text with ` · ` between the blocks, if it has several. A drawn list has the `name` of the
    /// native field that it stands in for.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<String, String>,
    /// CSS selectors that lead to it in its frame: one for each shadow host around it, then its own.
    #[serde(skip_serializing_if = "is_default")]
    pub selector: Vec<String>,
    /// What it is like now.
    pub state: State,
    /// Its box.
    pub bounds: Rect,
    /// Where it stands in its document.
    pub place: Place,
    /// What is around it, innermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub containers: Vec<Container>,
    /// The frames around it, outermost first. Empty in the top frame.
    #[serde(skip_serializing_if = "is_default")]
    pub frames: Vec<Frame>,
    /// A click on it submits a form.
    #[serde(skip_serializing_if = "is_default")]
    pub submits: bool,
    /// The host's guard wants `confirm` for a click on it.
    #[serde(skip_serializing_if = "is_default")]
    pub destructive: bool,
    /// Set where it was described to be read.
    #[serde(skip_serializing_if = "is_default")]
    pub readable: Option<Readable>,
}

impl Element {
    /// Whether a stored description's role is this element's.
    pub fn has_role(&self, role: &str) -> bool {
        self.role == role || !role.is_empty() && self.basic_role == role
    }
}

/// What ties a label to its field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LabelKind {
    /// It is set as a label, or heads the field's column, or the field has nothing else to be known by.
    Caption,
    /// It only stands near a field that has a name, an id or a placeholder of its own.
    Nearby,
    /// The markup does. Descriptions that were stored by release 0.1.0 have this for any label.
    #[default]
    #[serde(other)]
    Own,
}

/// The state of an element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// Not shown, as in a closed menu. A tick or a file input that its label stands in for counts
    /// as shown.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Disabled, by itself or by what is around it.
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: bool,
    /// Behind a modal dialog, or inside an `inert` or `aria-hidden` subtree.
    #[serde(skip_serializing_if = "is_default")]
    pub inert: bool,
    /// It takes [`Action::Type`](super::Action::Type).
    #[serde(skip_serializing_if = "is_default")]
    pub editable: bool,
    /// It has the keyboard.
    #[serde(skip_serializing_if = "is_default")]
    pub focused: bool,
    /// A field that must be filled.
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    /// For a checkbox, a radio button, a switch or a toggle button.
    #[serde(skip_serializing_if = "is_default")]
    pub checked: Option<bool>,
    /// For a tab or an option.
    #[serde(skip_serializing_if = "is_default")]
    pub selected: Option<bool>,
    /// For what opens a menu or a section.
    #[serde(skip_serializing_if = "is_default")]
    pub expanded: Option<bool>,
    /// What a field holds; for a `<select>`, the label shown. [`MASK`](super::MASK) for a secret
    /// field that is not empty.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// Set for a secret field: `password`, `new-password`, `one-time-code`, `card` or `other`.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: Option<String>,
    /// Its form has a CAPTCHA that nobody has answered.
    #[serde(skip_serializing_if = "is_default")]
    pub awaits_captcha: bool,
    /// A `<select>`'s options, or the buttons of a radio button's group; at most 300.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<Choice>,
}

/// One option of a choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    /// As it is shown.
    pub label: String,
    /// As it is submitted.
    pub value: String,
    /// It is chosen now.
    #[serde(skip_serializing_if = "is_default")]
    pub selected: bool,
    /// It cannot be chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: bool,
}

/// Where an element stands in its document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// The tags from the body down to it, as in `main>form>p>button`.
    #[serde(skip_serializing_if = "is_default")]
    pub path: String,
    /// The nearest heading before it.
    #[serde(skip_serializing_if = "is_default")]
    pub heading: String,
    /// The text just before it.
    #[serde(skip_serializing_if = "is_default")]
    pub before: String,
    /// The text just after it.
    #[serde(skip_serializing_if = "is_default")]
    pub after: String,
    /// How many other shown elements of its document have the same role and name or, with no name, label or icon.
    #[serde(skip_serializing_if = "is_default")]
    pub twins: u32,
    /// How many of those come before it.
    #[serde(skip_serializing_if = "is_default")]
    pub index: u32,
}

/// Something around an element that tells it from its look-alikes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Container {
    /// `row` (of a table or grid), `item` (of a list or tree), `card` (an article, or one of
    /// several like blocks), `fieldset` (or a group), `dialog`, `form`, `menu`, `table`, `section`
    /// (a named region or tab panel), `navigation`, `header`, `footer` or `aside`.
    pub kind: String,
    /// Its label, legend, caption or heading.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// For a row, an item or a card: the pieces of text in it, in order (a row has one for each
    /// cell that is not empty, with ` · ` between its blocks), without the element's own and
    /// without what fields hold.
    #[serde(skip_serializing_if = "is_default")]
    pub texts: Vec<String>,
    /// For an item or a card that says several things in one line: the first of those, one by one.
    #[serde(skip_serializing_if = "is_default")]
    pub phrases: Vec<String>,
    /// For a row: the header of the element's column.
    #[serde(skip_serializing_if = "is_default")]
    pub column: String,
    /// For a row: the header of each of its table's columns, if that has any.
    #[serde(skip_serializing_if = "is_default")]
    pub headers: Vec<String>,
    /// For a row: the column of each of its `texts`, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub cells: Vec<u32>,
    /// For a row: the element's own column, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub cell: Option<u32>,
    /// For a row, an item or a card: the paths, with no query, of its first links that have a digit in them.
    #[serde(skip_serializing_if = "is_default")]
    pub links: Vec<String>,
    /// For a row, an item or a card: the heading over its list.
    #[serde(skip_serializing_if = "is_default")]
    pub heading: String,
    /// For a row, an item or a card: its place among the elements of its document. It is the same for
    /// all that is in it, for as long as the document does not change.
    #[serde(skip_serializing_if = "is_default")]
    pub position: Option<i32>,
    /// Its `id`, `name`, `action` and `data-*`.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<String, String>,
}

/// A frame around an element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    /// Its document's address.
    pub url: String,
    /// The frame element's `name`, else its `id`.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The frame element's `title` or `aria-label`.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// Its place among the frames of its parent.
    pub index: u32,
}

/// Which element is meant. The first of `ref`, `point`, `role` with `name`, `name`, `text`,
/// `selector` and `alternatives` that is given decides; with none, it is the focused element.
///
/// Every allowed frame and open shadow root is searched. Names and text match as substrings in
/// any letter case, and a whole match is preferred. Several matches are an error, never a guess.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Target {
    /// A ref from a snapshot or an [`Element`].
    #[serde(rename = "ref")]
    #[serde(skip_serializing_if = "is_default")]
    pub reference: Option<String>,
    /// Whatever is at this point. Input goes to the point itself, with no wait and no scrolling.
    #[serde(skip_serializing_if = "is_default")]
    pub point: Option<Point>,
    /// An ARIA role.
    #[serde(skip_serializing_if = "is_default")]
    pub role: Option<String>,
    /// The accessible name, or a field's label or placeholder.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Shown text. For an action on a field, its label or placeholder also counts.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// A CSS selector.
    #[serde(skip_serializing_if = "is_default")]
    pub selector: Option<String>,
    /// Chrome Recorder's `selectors`: each alternative is a chain of CSS, `aria/`, `text/`,
    /// `xpath/` or `pierce/` selectors. The first that matches exactly one element wins.
    #[serde(skip_serializing_if = "is_default")]
    pub alternatives: Vec<Vec<String>>,
}

impl Target {
    /// The element of this ref.
    pub fn reference(reference: impl Into<String>) -> Self {
        Self { reference: Some(reference.into()), ..Self::default() }
    }

    /// The element with this role and name.
    pub fn role(role: impl Into<String>, name: impl Into<String>) -> Self {
        Self { role: Some(role.into()), name: Some(name.into()), ..Self::default() }
    }

    /// The element that shows this text.
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// The element that this CSS selector matches.
    pub fn selector(selector: impl Into<String>) -> Self {
        Self { selector: Some(selector.into()), ..Self::default() }
    }

    /// Whatever is at this point of the viewport.
    pub fn point(x: f64, y: f64) -> Self {
        Self { point: Some(Point { x, y }), ..Self::default() }
    }

    /// The element that has the keyboard.
    pub fn focused() -> Self {
        Self::default()
    }
}

impl From<&Element> for Target {
    fn from(element: &Element) -> Self {
        Self::reference(&element.reference)
    }
}

/// Which elements to describe. By default: every shown control, and everything else that looks
/// clickable, draggable or editable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Query {
    /// Instead, all that this matches.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<Target>,
    /// Instead, what can be read. With `target`, that is the value or the table that it means.
    #[serde(skip_serializing_if = "is_default")]
    pub sought: Option<Sought>,
    /// Only those with one of these roles.
    #[serde(skip_serializing_if = "is_default")]
    pub roles: Vec<String>,
    /// Also any element, control or not, whose own text is one of these, or which one of
    /// `also_selectors` matches. That is how a plain `<span>` that a person clicked is found again.
    #[serde(skip_serializing_if = "is_default")]
    pub also_texts: Vec<String>,
    /// CSS selectors, as for `also_texts`. One that does not parse is ignored.
    #[serde(skip_serializing_if = "is_default")]
    pub also_selectors: Vec<String>,
    /// Also the elements, controls or not, that stand as a recorded one did.
    #[serde(skip_serializing_if = "is_default")]
    pub also_like: Option<Like>,
    /// Also those that are not shown.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// At most this many from each frame: 300 unless given, and never over 5,000.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<u32>,
    /// When there are more than the limit, those are kept whose name, attributes and row hold the
    /// most of these texts.
    #[serde(skip_serializing_if = "is_default")]
    pub prefer: Vec<String>,
}

/// Where the like elements of a list stand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Like {
    /// As [`Place::path`].
    pub path: String,
    /// If the page has a column with this header, only what is under it counts, and a cell stands in
    /// where it has nothing at the path.
    #[serde(skip_serializing_if = "is_default")]
    pub column: String,
}

/// The answer to a [`Query`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Elements {
    /// In document order, frame by frame.
    pub elements: Vec<Element>,
    /// How many there were before the limit.
    pub total: u32,
    /// The tab's address.
    pub url: String,
    /// The document or a request that it made is still loading.
    pub busy: bool,
    /// As [`Facts::asks_for_login`](super::Facts::asks_for_login).
    pub asks_for_login: bool,
    /// It shows a CAPTCHA that is not solved, or that a person is still typing.
    #[serde(skip_serializing_if = "is_default")]
    pub shows_captcha: bool,
    /// The oldest request for a permission that has no answer.
    #[serde(skip_serializing_if = "is_default")]
    pub permission: Option<super::Dialog>,
    /// For [`Wait::changed_since`](super::Wait::changed_since).
    pub revision: String,
}
