//! Running the agent in a terminal: its events as they come, and then its verdict.

use tapsight::runs::{REPORT, RunFolder};
use tapsight::{Device, Error, Event, Player, Result, Summary};

use crate::agent_args::ReportArgs;
use crate::interrupt::Interrupt;
use crate::output::{note, print_as};

/// Runs into a new folder, and prints the summary. True where it passed.
pub fn play(
    player: &mut Player<'_>,
    device: &mut dyn Device,
    report: &ReportArgs,
    interrupt: &Interrupt,
    tell: impl Fn(&Event),
) -> Result<bool> {
    let folder = report.new_folder()?;
    let summary = host(player, device, &folder, interrupt, tell)?;
    print_as(report.json, &summary, &summary)?;
    conclude(&summary, &folder)
}

/// Runs into `folder`, and gives `tell` each event.
pub fn host(
    player: &mut Player<'_>,
    device: &mut dyn Device,
    folder: &RunFolder,
    interrupt: &Interrupt,
    tell: impl Fn(&Event),
) -> Result<Summary> {
    player.setup.folder = Some(folder.clone());
    player.run(device, |event| {
        event.into_iter().for_each(&tell);
        interrupt.flow()
    })
}

/// Says where the report is, and whether the run passed.
pub fn conclude(summary: &Summary, folder: &RunFolder) -> Result<bool> {
    note(format_args!("The report is {}, beside the trace and the JUnit file.", folder.path().join(REPORT).display()));
    Error::of_run(summary).map_or(Ok(summary.passed), Err)
}

pub fn tell(event: &Event) {
    match event {
        Event::Mission { name, goal, .. } => note(format_args!("{name}: {goal}")),
        Event::Step(step) => {
            note(step);
            step.notes.iter().for_each(|text| note(format_args!("     {text}")));
        }
        Event::Goal(proof) => {
            note(format_args!("     {} {}", if proof.met { "met" } else { "not met" }, proof.condition))
        }
        Event::Script(script) => {
            script.output.iter().for_each(|line| note(format_args!("   > {line}")));
            note(script);
        }
        Event::Task(task) => note(task),
        Event::Control(control) => note(control),
        Event::Note { text } => note(format_args!("note: {text}")),
        Event::Run(_) | Event::MissionEnd(_) | Event::End(_) => {}
    }
}
