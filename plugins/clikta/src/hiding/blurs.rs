//! Blurs: areas that a user drew and targets that a user ticked, and how they go over to the pictures of a reshoot.

use backlot_sdk::browser::{Contents, Rect};
use backlot_sdk::prelude::*;
use backlot_sdk::shapes::is_default;

use super::anchors::{Anchor, Index};
use crate::layout::share;
use crate::pictures;
use crate::recording::{Recording, Scene, View};

/// How many later pictures of a page are searched for a blurred target.
const SEARCHED: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Blur {
    pub area: Rect,
    /// It hides the step's target.
    pub on_target: bool,
    /// It hides the target of this earlier step.
    #[serde(skip_serializing_if = "is_default")]
    pub follows: Option<usize>,
    /// It was drawn in the picture from before the step.
    #[serde(skip_serializing_if = "is_default")]
    pub before: bool,
    /// What it covers. A picture of the first release does not tell.
    #[serde(skip_serializing_if = "is_default")]
    pub anchor: Option<Anchor>,
}

impl Blur {
    /// The picture that it was drawn in.
    pub fn picture<'a>(&self, view: &'a View) -> Option<&'a String> {
        if self.before { view.picture.as_ref() } else { view.still() }
    }

    /// Whether it is of the target and nothing else.
    pub fn is_the_target(&self, view: &View) -> bool {
        let fits = |target: Rect| share(self.area, target.grown(8.0)) > 0.99;
        self.anchor.is_none() && self.follows.is_none() && self.on_target && view.target.is_some_and(fits)
    }

    /// Where it is in one of its step's pictures.
    pub fn areas(&self, view: &View, picture: &String, index: Option<&Index>) -> Vec<Rect> {
        let Some((anchor, index)) = self.anchor.as_ref().zip(index) else { return vec![self.area] };
        let mut placed = index.place(anchor);
        placed.areas.retain(|area| share(*area, self.area.grown(0.5)) < 0.999 || self.picture(view) != Some(picture));
        let stays = self.picture(view) == Some(picture) || anchor.is_fixed || !placed.is_sure;
        stays.then_some(self.area).into_iter().chain(placed.areas).collect()
    }
}

fn hides(area: Rect, target: Option<Rect>) -> bool {
    target.is_some_and(|target| area.intersection(target.grown(-3.0)).is_some())
}

/// Adds a blur over an area of a step's picture.
pub fn add(recording: &mut Recording, number: usize, area: Rect, before: bool) -> Result<()> {
    let view = recording.scene_mut(number)?.view.clone();
    let mut blur = Blur { area, before, ..Blur::default() };
    let Some(picture) = blur.picture(&view) else { return Ok(()) };
    let Some(area) = area.intersection(view.whole()) else {
        let (width, height) = (view.size.width, view.size.height);
        return Err(Error::invalid(format!("A blur is empty, or outside the picture of {width}×{height} pixels.")));
    };
    blur.anchor = pictures::contents(recording, picture)?.map(|contents| Index::new(&contents).anchor(area));
    blur.area = blur.anchor.as_ref().map_or(area, |anchor| anchor.area);
    blur.on_target = hides(blur.area, view.target);
    recording.scene_mut(number)?.blurs.push(blur);
    Ok(())
}

/// Adds a blur over a step's target, there and wherever the next pictures of its page still show it.
pub fn add_on_target(recording: &mut Recording, number: usize) -> Result<()> {
    let scene = recording.scene_mut(number)?;
    let target = scene.view.target.ok_or_else(|| Error::invalid("It has no target to blur. Blur an area instead."))?;
    if !scene.blurs.iter().any(|blur| blur.is_the_target(&scene.view)) {
        scene.blurs.push(Blur { area: target.grown(2.0), on_target: true, ..Blur::default() });
    }
    spread(recording, number)
}

/// Has the later pictures of a step's page blur its target too.
fn spread(recording: &mut Recording, number: usize) -> Result<()> {
    let view = recording.scene_mut(number)?.view.clone();
    let (Some(target), Some(still)) = (view.target, view.still()) else { return Ok(()) };
    let anchor = pictures::contents(recording, still)?.map(|contents| Index::new(&contents).anchor(target));
    let anchor = anchor.filter(|anchor| !anchor.is_fixed);
    let decoded = |name: &str| pictures::decode(&pictures::read(recording, name)?);
    let source = anchor.is_none().then(|| decoded(still)).transpose()?;
    let by_name = |contents: Contents| anchor.as_ref().map(|anchor| Index::new(&contents).place(anchor).areas);

    let mut found = Vec::new();
    let later = recording.scenes().zip(1..).skip(number).filter(|(scene, _)| scene.view.url == view.url);
    for (scene, later) in later.take(SEARCHED) {
        for name in scene.view.pictures() {
            let areas = match &source {
                Some(source) => pictures::find_again(source, view.size, target, &decoded(name)?).into_iter().collect(),
                None => pictures::contents(recording, name)?.and_then(by_name).unwrap_or_default(),
            };
            found.extend(areas.into_iter().map(|area| (later, area.grown(2.0))));
        }
    }
    for (later, area) in found {
        let scene = recording.scene_mut(later)?;
        let blur = Blur { area, on_target: hides(area, scene.view.target), follows: Some(number), ..Blur::default() };
        scene.blurs.extend((!scene.blurs.contains(&blur)).then_some(blur));
    }
    Ok(())
}

/// What came of carrying a step's blurs over.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Carried {
    /// What one of them covered is missing, or could be several things.
    pub is_lost: bool,
    /// One of them stays where it was, which is right only if the picture is the same.
    pub has_fixed: bool,
}

/// Moves the blurs of a recording that was shot again from the places that they have in `old`.
pub fn carry(old: &Recording, new: &mut Recording) -> Result<Vec<Carried>> {
    let (mut all, mut targets) = (Vec::new(), Vec::new());
    for (was, number) in old.scenes().zip(1..) {
        let (view, mut carried, mut blurs) = (new.scene_mut(number)?.view.clone(), Carried::default(), Vec::new());
        let is_retaken = view.picture != was.view.picture;
        for blur in was.blurs.iter().filter(|blur| is_retaken && blur.follows.is_none()) {
            targets.extend(blur.is_the_target(&was.view).then_some(number));
            let area = moved(new, was, blur, &view, &mut carried)?;
            blurs.extend(area.map(|area| Blur { area, on_target: hides(area, view.target), ..blur.clone() }));
        }
        if is_retaken {
            new.scene_mut(number)?.blurs = blurs;
        }
        all.push(carried);
    }
    targets.into_iter().try_for_each(|number| spread(new, number))?;
    Ok(all)
}

fn moved(new: &Recording, was: &Scene, blur: &Blur, view: &View, carried: &mut Carried) -> Result<Option<Rect>> {
    if blur.is_the_target(&was.view) {
        carried.is_lost |= view.target.is_none();
        return Ok(view.target.map(|target| target.grown(2.0)));
    }
    let contents = blur.picture(view).map(|name| pictures::contents(new, name)).transpose()?.flatten();
    let Some((anchor, contents)) = blur.anchor.as_ref().filter(|anchor| !anchor.is_fixed).zip(contents) else {
        carried.has_fixed = true;
        return Ok(Some(blur.area));
    };
    let placed = Index::new(&contents).place(anchor);
    carried.is_lost |= !placed.is_sure;
    // An element that is there and shows nothing now may show something next time.
    Ok(placed.areas.first().copied().or(placed.is_sure.then_some(Rect::default())))
}
