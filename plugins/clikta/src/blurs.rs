//! Where blurs go: over an area, over a target in each picture that shows it, and onto the pictures of a reshoot.

use backlot_sdk::browser::Rect;
use backlot_sdk::prelude::*;

use crate::pictures;
use crate::recording::{Blur, Recording, Scene, View};

/// How many later pictures of a page are searched for a blurred target.
const SEARCHED: usize = 40;

fn overlap(one: Rect, other: Rect) -> bool {
    one.x.max(other.x) < (one.x + one.width).min(other.x + other.width)
        && one.y.max(other.y) < (one.y + one.height).min(other.y + other.height)
}

/// Blurs areas of a step's pictures. They hide the target of the step that they `follow`, if they do.
pub fn add(recording: &mut Recording, number: usize, areas: &[Rect], follows: Option<usize>) -> Result<()> {
    let mut view = recording.scene_mut(number)?.view.clone();
    if areas.is_empty() || view.picture.is_none() {
        return Ok(());
    }
    let (size, target) = (view.size, view.target);
    let whole = Rect { x: 0.0, y: 0.0, width: size.width.into(), height: size.height.into() };
    if areas.iter().any(|area| !overlap(*area, whole)) {
        let (width, height) = (size.width, size.height);
        return Err(Error::invalid(format!("A blur is empty, or outside the picture of {width}×{height} pixels.")));
    }
    for name in view.picture.iter_mut().chain(&mut view.result) {
        *name = pictures::store_blurred(recording, pictures::read(recording, name)?, size, areas)?;
    }
    let on_target = |area| target.is_some_and(|target| overlap(area, pictures::grown(target, -3.0)));
    let scene = recording.scene_mut(number)?;
    scene.blurs.extend(areas.iter().map(|&area| Blur { area, on_target: on_target(area), follows }));
    scene.view = view;
    Ok(())
}

/// Blurs a step's target, there and wherever the next pictures of its page still show it.
pub fn add_on_target(recording: &mut Recording, number: usize) -> Result<()> {
    let view = recording.scene_mut(number)?.view.clone();
    let target = view.target.ok_or_else(|| Error::invalid("It has no target to blur. Give an area in `blur`."))?;
    let Some(still) = view.still() else { return Ok(()) };
    let decoded = |name: &str| pictures::decode(&pictures::read(recording, name)?);
    let (source, mut found) = (decoded(still)?, vec![(number, target, None)]);
    let later = recording.scenes().zip(1..).skip(number).filter(|(scene, _)| scene.view.url == view.url);
    for (scene, later) in later.take(SEARCHED) {
        for name in scene.view.pictures() {
            let place = pictures::find_again(&source, view.size, target, &decoded(name)?);
            found.extend(place.map(|place| (later, place, Some(number))));
        }
    }
    found.dedup();
    found.into_iter().try_for_each(|(at, area, follows)| add(recording, at, &[pictures::grown(area, 2.0)], follows))
}

/// A scene's blurs for its new `view`. `retaken` are the new scenes of the steps before it.
pub fn carried(recording: &Recording, old: &Scene, retaken: &[Option<Scene>], view: &View) -> Vec<Blur> {
    let targets = |blur: &Blur| match blur.follows.and_then(|number| number.checked_sub(1)) {
        Some(index) => recording.steps.get(index)?.scene.view.target.zip(retaken.get(index)?.as_ref()?.view.target),
        None => old.view.target.zip(view.target).filter(|_| blur.on_target),
    };
    let carry =
        |blur: &Blur| targets(blur).map_or(*blur, |(was, now)| Blur { area: moved(blur.area, was, now), ..*blur });
    old.blurs.iter().map(carry).collect()
}

/// An area that has moved and grown as a target has.
fn moved(Rect { x, y, width, height }: Rect, was: Rect, now: Rect) -> Rect {
    let (wider, taller) = ((now.width - was.width).max(0.0), (now.height - was.height).max(0.0));
    Rect { x: x + now.x - was.x, y: y + now.y - was.y, width: width + wider, height: height + taller }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_blur_on_the_target_follows_it() {
        let was = Rect { x: 100.0, y: 50.0, width: 80.0, height: 20.0 };
        let now = Rect { x: 300.0, y: 40.0, width: 120.0, height: 20.0 };
        let blurs = [true, false].map(|on_target| Blur { area: pictures::grown(was, 2.0), on_target, follows: None });
        let view = |target| View { target: Some(target), ..View::default() };
        let old = Scene { view: view(was), blurs: blurs.into(), ..Scene::default() };
        let carried = carried(&Recording::default(), &old, &[], &view(now));
        assert_eq!([carried[0].area, carried[1].area], [pictures::grown(now, 2.0), blurs[1].area]);
    }
}
