//! Where the camera stands, so that it closes in on a target and cuts through nothing.

use backlot_shapes::media::Area;

/// The zoom that is wanted, and the others that are tried where it would cut something, as parts of what it adds.
const ZOOM_PARTS: [f64; 5] = [1.0, 4.0 / 3.0, 11.0 / 15.0, 0.5, 5.0 / 3.0];
/// The room that is kept between an edge and what is shown or left out.
const MARGIN: f64 = 0.004;

/// The part of the stage that fills it: its corner and its side, as fractions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub x: f64,
    pub y: f64,
    pub size: f64,
}

impl Camera {
    pub const WHOLE: Self = Self { x: 0.0, y: 0.0, size: 1.0 };

    /// Closes in on a small target, as far as that leaves each of `whole` in or out. A camera that already shows the
    /// target well stays, since each move tires the eye.
    pub fn aimed_at(self, target: Area, whole: &[Area], zoom: f64) -> Self {
        if zoom <= 1.0 || target.width > 0.45 || target.height > 0.3 {
            return Self::WHOLE;
        }
        let is_near = self.distance(Self::centred(target, self.size)) < 0.12;
        if self.size < 1.0 && is_near && self.frames(target, whole) {
            return self;
        }
        let sizes = ZOOM_PARTS.map(|part| (1.0 + (zoom - 1.0) * part).recip());
        sizes.into_iter().find_map(|size| Self::best(target, whole, size)).unwrap_or(Self::WHOLE)
    }

    fn centred(target: Area, size: f64) -> Self {
        let corner = |start: f64, length: f64| (start + length / 2.0 - size / 2.0).clamp(0.0, 1.0 - size);
        Self { x: corner(target.x, target.width), y: corner(target.y, target.height), size }
    }

    /// Of the cameras of one size that frame the target, the one that has it most in the middle.
    fn best(target: Area, whole: &[Area], size: f64) -> Option<Self> {
        const STEPS: u32 = 48;
        let ideal = Self::centred(target, size);
        let places =
            |ideal: f64| (0..=STEPS).map(|step| (1.0 - size) * f64::from(step) / f64::from(STEPS)).chain([ideal]);
        let mut all: Vec<_> = places(ideal.x).flat_map(|x| places(ideal.y).map(move |y| Self { x, y, size })).collect();
        all.sort_by(|one, other| one.distance(ideal).total_cmp(&other.distance(ideal)));
        all.into_iter().find(|camera| camera.frames(target, whole))
    }

    fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    fn frames(self, target: Area, whole: &[Area]) -> bool {
        self.holds(target, 8.0 * MARGIN) && whole.iter().all(|area| self.holds(*area, MARGIN) || self.misses(*area))
    }

    /// No margin is asked for at an edge of the picture itself.
    fn holds(self, area: Area, margin: f64) -> bool {
        let along = |corner: f64, start: f64, length: f64| {
            corner <= (start - margin).max(0.0) + 1e-9
                && (start + length + margin).min(1.0) <= corner + self.size + 1e-9
        };
        along(self.x, area.x, area.width) && along(self.y, area.y, area.height)
    }

    fn misses(self, area: Area) -> bool {
        let along = |corner: f64, start: f64, length: f64| start + length <= corner || corner + self.size <= start;
        along(self.x, area.x, area.width) || along(self.y, area.y, area.height)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const BUTTON: Area = Area { x: 0.5, y: 0.2, width: 0.06, height: 0.04 };

    #[test]
    fn a_heading_at_the_edge_is_shown_whole_or_left_out() {
        let heading = Area { x: 0.1, y: 0.05, width: 0.12, height: 0.05 };
        let (plain, careful) =
            (Camera::WHOLE.aimed_at(BUTTON, &[], 1.3), Camera::WHOLE.aimed_at(BUTTON, &[heading], 1.3));
        assert!(!plain.holds(heading, 0.0) && !plain.misses(heading));
        assert!(careful.size < 1.0 && careful.holds(heading, 0.0));
    }

    #[test]
    fn there_is_no_zoom_where_each_would_cut_a_line() {
        let line = Area { x: 0.02, y: 0.25, width: 0.96, height: 0.02 };
        assert_eq!(Camera::WHOLE.aimed_at(BUTTON, &[line], 1.3), Camera::WHOLE);
    }

    proptest! {
        #![proptest_config(backlot_base::seeded!())]

        #[test]
        fn no_camera_cuts_anything(corners in prop::collection::vec((0.0..0.8, 0.0..0.95), 1..12), zoom in 1.0..=2.5) {
            let areas: Vec<_> = corners.iter().map(|&(x, y)| Area { x, y, width: 0.2, height: 0.03 }).collect();
            let camera = Camera::WHOLE.aimed_at(areas[0], &areas, zoom);
            prop_assert!(camera.holds(areas[0], 0.0));
            prop_assert!(areas.iter().all(|area| camera.holds(*area, 0.0) || camera.misses(*area)));
        }
    }
}
