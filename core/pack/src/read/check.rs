//! What no single key shows: names that lead nowhere, and values that cannot work.

mod suite;

use std::collections::BTreeMap;
use std::fmt::Display;

use super::files::{MANIFEST, ROUTING};
use super::names::{Known, Names};
use super::node::Node;
use super::{Tree, VERSION};
use crate::problem::quote;
use crate::words::Words;
use crate::{
    Area, Condition, Controls, END_FAILED, END_PASSED, Gesture, Manifest, Mission, Next, Pack, Problems, Role, Routing,
    Step, Workflow,
};

pub fn check(pack: &Pack, known: &Known, trees: &BTreeMap<&str, Tree<'_>>, problems: &mut Problems) {
    for (&file, Tree { folder, name, root }) in trees {
        let misread = problems.problems.iter().filter(|problem| problem.file == file);
        let misread = misread.filter_map(|problem| problem.line).collect();
        let mut checker = Checker { file, pack, known, misread, problems };
        match (file, *folder) {
            (MANIFEST, _) => checker.manifest(&pack.manifest, root),
            (ROUTING, _) => checker.routing(&pack.routing, root),
            (_, "missions") => checker.mission(&pack.missions[*name], root),
            _ => checker.workflow(&pack.workflows[*name], root),
        }
    }
    // A skill with a mistyped file name would never be used, and no one would notice.
    let Routing { always, screens, capabilities } = &pack.routing;
    let routed: Vec<&String> = screens.iter().chain(capabilities.iter()).flat_map(|(_, skills)| skills).collect();
    for skill in
        pack.skills.keys().filter(|skill| !routed.contains(skill) && !always.iter().flatten().any(|it| it == *skill))
    {
        if let (Some(screen), Some(all)) = (skill.strip_prefix("screens/"), &known.screens.all)
            && !all.contains(screen)
        {
            problems.unknown(&format!("{skill}.md"), None, "screen", screen, all.iter().map(String::as_str));
        }
    }
}

struct Checker<'a> {
    file: &'a str,
    pack: &'a Pack,
    known: &'a Known,
    /// The lines whose values were stood in for. More about them would only mislead.
    misread: Vec<usize>,
    problems: &'a mut Problems,
}

impl Checker<'_> {
    fn require(&mut self, holds: bool, at: &Node, cause: impl Display) {
        if !holds && !self.misread.contains(&at.line) {
            self.problems.add(self.file, Some(at.line), cause);
        }
    }

    /// For what is missing, which a fault on any other line may explain.
    fn present(&mut self, holds: bool, at: &Node, cause: impl Display) {
        self.require(holds || !self.misread.is_empty(), at, cause);
    }

    fn names<'n>(&mut self, known: &Names, names: impl IntoIterator<Item = &'n String>, at: &Node) {
        for (index, name) in names.into_iter().enumerate() {
            self.name(known, name, at.item(index));
        }
    }

    fn name(&mut self, known: &Names, name: &str, at: &Node) {
        let stood_in = name.is_empty() && !self.misread.is_empty();
        if let Some(all) = known.all.as_ref().filter(|all| !all.contains(name) && !stood_in) {
            self.problems.unknown(self.file, Some(at.line), known.what, name, all.iter().map(String::as_str));
        }
    }

    fn texts<'n>(&mut self, texts: impl IntoIterator<Item = &'n String>, at: &Node) {
        for (index, text) in texts.into_iter().enumerate() {
            let cause = format_args!("{} has no letter or digit to look for: use a template", quote(text));
            self.require(!Words::new(text).is_empty(), at.item(index), cause);
        }
    }

    fn area(&mut self, area: Option<Area>, at: &Node) {
        let Some(Area([left, top, width, height])) = area else { return };
        // No number is as small as a hundredth of the screen both ways, so those are fractions of 1.
        let fits = |start: f32, length: f32| start >= 0.0 && length > 0.0 && start + length <= 100.5;
        let holds = fits(left, width) && fits(top, height) && width.max(height) > 1.0;
        self.require(holds, at, "an area is [left, top, width, height] in percent, and lies within 0 to 100");
    }

    fn manifest(&mut self, manifest: &Manifest, at: &Node) {
        let (known, board) = (self.known, &manifest.board);
        self.present(manifest.version == VERSION, at.key("version"), format_args!("it needs `version: {VERSION}`"));
        let sized = manifest.cut_from.is_none_or(|sides| !sides.contains(&0));
        self.require(sized, at.key("cut_from"), "`cut_from` is a width and a height in pixels");
        for (name, condition) in manifest.screens.iter() {
            self.condition(condition, at.key("screens").key(name), true);
        }
        for (name, template) in manifest.templates.iter() {
            let at = at.key("templates").key(name);
            self.name(&known.templates, name, at);
            self.names(&known.screens, &template.screens, at.key("screens"));
            let in_range = template.threshold.is_none_or(|score| score > 0.0 && score <= 1.0);
            self.require(in_range, at.key("threshold"), "`threshold` is above 0 and at most 1");
        }
        self.names(&known.screens, &board.screens, at.key("board").key("screens"));
        self.area(board.area, at.key("board").key("area"));
        self.area(board.goals, at.key("board").key("goals"));
        for (name, counter) in manifest.counters.iter() {
            let at = at.key("counters").key(name);
            let ways = [counter.template.is_some(), !counter.label.is_empty(), counter.area.is_some()];
            self.present(is_one(&ways), at, "a counter takes one of `template`, `label` and `area`");
            self.names(&known.templates, &counter.template, at.key("template"));
            self.texts(&counter.label, at.key("label"));
            self.area(counter.area, at.key("area"));
            self.names(&known.screens, &counter.screens, at.key("screens"));
        }
        for (name, gesture) in manifest.gestures.iter() {
            self.gesture(gesture, at.key("gestures").key(name));
        }
        self.controls(&manifest.controls, at.key("controls"));
        for (name, guard) in manifest.guards.iter() {
            let at = at.key("guards").key(name);
            self.present(*guard != Default::default(), at, "a guard takes `text`, `templates` or `screens`");
            self.texts(&guard.text, at.key("text"));
            self.names(&known.templates, &guard.templates, at.key("templates"));
            self.names(&known.screens, &guard.screens, at.key("screens"));
        }
    }

    fn controls(&mut self, controls: &Controls, at: &Node) {
        self.names(&self.known.templates, &controls.hero, at.key("hero"));
        let reaches = controls.reach.is_none_or(|reach| reach > 0.0 && reach.is_finite());
        self.require(reaches, at.key("reach"), "`reach` is a number of the hero's widths, above 0");
        let Some(joystick) = &controls.joystick else { return };
        let (at, ways) = (at.key("joystick"), [joystick.template.is_some(), joystick.area.is_some()]);
        self.present(is_one(&ways), at, "a joystick takes one of `template` and `area`");
        self.names(&self.known.templates, &joystick.template, at.key("template"));
        self.area(joystick.area, at.key("area"));
    }

    fn gesture(&mut self, gesture: &Gesture, at: &Node) {
        let Gesture { key, swipe, drag, hold, screens, .. } = gesture;
        let ways = [key.is_some(), swipe.is_some(), drag.is_some(), hold.is_some()];
        self.present(is_one(&ways), at, "a gesture takes one of `key`, `swipe`, `drag` and `hold`");
        self.names(&self.known.screens, screens, at.key("screens"));
        self.names(&self.known.templates, hold, at.key("hold"));
        let ends = drag.iter().flat_map(|[from, to]| [Some(from), Some(to).filter(|to| *to != Gesture::BOARD)]);
        self.names(&self.known.templates, ends.flatten(), at.key("drag"));
    }

    /// `of_screen`: the condition recognises a screen, and so has one frame to go by.
    fn condition(&mut self, condition: &Condition, at: &Node, of_screen: bool) {
        let Condition { screen, template, text, picture, counter, visited, ask, script, any, all, not, .. } = condition;
        let known = self.known;
        self.present(*condition != Condition::default(), at, "the condition is empty, so it would always hold");
        let of_mission =
            !(screen.is_empty() && visited.is_empty() && counter.is_empty() && ask.is_none() && script.is_none());
        let cause = "a screen is known by `template`, `text`, `picture` or `board`: the other keys are for missions";
        self.require(!(of_screen && of_mission), at, cause);
        self.names(&known.screens, screen, at.key("screen"));
        self.names(&known.screens, visited, at.key("visited"));
        self.names(&known.templates, template, at.key("template"));
        self.names(&known.pictures, picture, at.key("picture"));
        self.names(&known.scripts, script, at.key("script"));
        self.texts(text, at.key("text"));
        for (name, bounds) in counter.iter() {
            let at = at.key("counter").key(name);
            self.name(&known.counters, name, at);
            let possible =
                [bounds.is, bounds.at_least, bounds.at_most].into_iter().flatten().any(|it| bounds.contain(it));
            self.present(possible, at, "a counter takes `is`, `at_least` or `at_most`, and some number must fit them");
        }
        let asked = ask.as_ref().is_none_or(|ask| !ask.whole.trim().is_empty() && !ask.detail.trim().is_empty());
        self.present(asked, at.key("ask"), "`ask` takes two questions: `whole` and `detail`");
        for (key, parts) in [("any", &any[..]), ("all", all), ("not", not.as_deref().map_or(&[], std::slice::from_ref))]
        {
            for (index, part) in parts.iter().enumerate() {
                self.condition(part, at.key(key).item(index), of_screen);
            }
        }
    }

    fn mission(&mut self, mission: &Mission, at: &Node) {
        let Mission { goal, requires, steps, success, failure, prefer, capabilities, allow, limits } = mission;
        let known = self.known;
        self.present(!goal.trim().is_empty(), at.key("goal"), "a mission needs a `goal`");
        self.present(success.is_some() || !steps.is_empty(), at, "a mission needs `success` or `steps`");
        for (key, condition) in [("requires", requires), ("success", success), ("failure", failure)] {
            condition.iter().for_each(|condition| self.condition(condition, at.key(key), false));
        }
        for (index, step) in steps.iter().enumerate() {
            let at = at.key("steps").item(index);
            match step {
                Step::Tap(name) => {
                    self.name(&known.templates, name, at);
                    let role = self.pack.manifest.templates.get(name).map(|template| template.role);
                    self.require(role != Some(Role::Forbidden), at, format_args!("{} is forbidden", quote(name)));
                }
                Step::TapText(text) => self.texts([text], at),
                Step::Gesture(name) => self.name(&known.gestures, name, at),
                Step::WaitFor(condition) => self.condition(condition, at.key("wait_for"), false),
                Step::Script(name) => self.name(&known.scripts, name, at),
                Step::Key(_) | Step::Type(_) | Step::Back => {}
            }
        }
        self.texts(prefer, at.key("prefer"));
        self.names(&known.capabilities, capabilities, at.key("capabilities"));
        self.names(&known.guards, allow, at.key("allow"));
        for (key, limit) in [("steps", limits.steps), ("seconds", limits.seconds), ("wait", limits.wait)] {
            self.require(limit > 0, at.key("limits").key(key), format_args!("`{key}` must be 1 or more"));
        }
    }

    fn workflow(&mut self, workflow: &Workflow, root: &Node) {
        let (stages, at) = (&workflow.stages, root.key("stages"));
        self.present(!stages.is_empty(), at, "a workflow needs `stages`");
        let roomy = stages.is_empty() || workflow.max_missions > 0;
        self.require(roomy, root.key("max_missions"), "`max_missions` must be 1 or more");
        let (targets, before) =
            (Names::new("stage", stages.names().chain([END_PASSED, END_FAILED])), self.problems.count());
        for (index, (name, stage)) in stages.iter().enumerate() {
            let at = at.key(name);
            let free = ![END_PASSED, END_FAILED].contains(&name);
            self.require(free, at, format_args!("{} ends a workflow, so no stage can be called that", quote(name)));
            self.name(&self.known.missions, workflow.mission(index), at.key("mission"));
            self.names(&targets, &stage.on_pass, at.key("on_pass"));
            self.names(&targets, &stage.on_fail, at.key("on_fail"));
        }
        if stages.is_empty() || self.problems.count() > before {
            return;
        }
        let (mut reached, mut open) = (Vec::new(), vec![Next::Stage(0)]);
        while let Some(next) = open.pop() {
            if !reached.contains(&next) {
                reached.push(next);
                if let Next::Stage(stage) = next {
                    open.extend([true, false].map(|passed| workflow.after(stage, passed)));
                }
            }
        }
        self.present(reached.contains(&Next::Passed), at, "no way through these stages leads to `pass`");
        for (index, name) in stages.names().enumerate() {
            let cause = format_args!("no stage leads to {}", quote(name));
            self.present(reached.contains(&Next::Stage(index)), at.key(name), cause);
        }
    }

    fn routing(&mut self, routing: &Routing, at: &Node) {
        let known = self.known;
        self.names(&known.skills, routing.always.iter().flatten(), at.key("always"));
        for (screen, skills) in routing.screens.iter() {
            self.name(&known.screens, screen, at.key("screens").key(screen));
            self.names(&known.skills, skills, at.key("screens").key(screen));
        }
        for (capability, skills) in routing.capabilities.iter() {
            self.names(&known.skills, skills, at.key("capabilities").key(capability));
        }
    }
}

fn is_one(ways: &[bool]) -> bool {
    ways.iter().filter(|&&given| given).count() == 1
}
