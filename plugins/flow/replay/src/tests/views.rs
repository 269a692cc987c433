use std::time::Duration;

use super::*;

const LATE: Duration = Duration::from_millis(1500);

fn note(view: &str) -> Element {
    Element { reference: view.into(), ..field("Note") }
}

/// Opens the view at `address`, and fills its note. Gives the view whose note was filled, or what was in the way.
fn replay(address: &str, first_view: &[Element], on_click: impl Fn(&mut Site) + 'static) -> Result<String, String> {
    let at = |address: &str, step: Step| Step { page: format!("{HOME}{address}"), ..step };
    let steps = [at("", click("Open")), at(address, fill("Note", "Call back"))];
    let mut run = Run::new(
        flow(steps.map(|step| Step { writes: Some(Vec::new()), ..step })),
        [&[button("Open")], first_view].concat(),
        move |site, input| {
            if input == "click Open" {
                on_click(site);
            }
        },
    );
    match run.go_on().unwrap() {
        Some(obstacle) => Err(format!("{} after {:?}", obstacle.message, run.inputs())),
        None => {
            let site = run.host.site();
            let filled = site.elements.iter().find(|it| it.state.value.as_deref() == Some("Call back"));
            Ok(format!("{} in {} s", filled.unwrap().reference, site.clock.as_secs()))
        }
    }
}

#[test]
fn a_step_waits_for_the_view_of_its_address() {
    for address in ["billing", "#/billing", "?tab=billing", "#billing"] {
        let swap = move |site: &mut Site| site.next_view = Some((LATE, format!("{HOME}{address}"), vec![note("new")]));
        assert_eq!(replay(address, &[note("old")], swap), Ok("new in 1 s".into()), "{address}");
    }
}

#[test]
fn a_view_that_comes_after_its_address_is_waited_for_too() {
    let swap = |site: &mut Site| {
        site.url = format!("{HOME}billing");
        site.next_view = Some((LATE, site.url.clone(), vec![note("new")]));
    };
    assert_eq!(replay("billing", &[note("old")], swap), Ok("new in 1 s".into()));
}

#[test]
fn a_view_that_never_comes_stops_the_run() {
    let stop = replay("billing", &[note("old")], |_| {}).unwrap_err();
    assert!(stop.ends_with(&format!("the tab is still at {HOME}. after [\"click Open\"]")), "{stop}");
}

#[test]
fn a_view_that_has_lost_its_own_address_is_not_waited_for() {
    assert_eq!(replay("billing", &[], |site| site.elements.push(note("inline"))), Ok("inline in 0 s".into()));
    let reload = |site: &mut Site| (site.effects.navigated, site.elements) = (true, vec![note("new")]);
    assert_eq!(replay("billing", &[note("old")], reload), Ok("new in 0 s".into()));
}
